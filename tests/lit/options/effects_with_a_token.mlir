// RUN: pydps-opt %s --effects %S/Inputs/memset.toml | FileCheck %s

// CHECK-LABEL: @done_at_once(
// CHECK-NEXT: gpu.memset %arg1
// CHECK-NEXT: return
!m = memref<4xf32>
func.func @done_at_once(%x: f32, %out: !m) {
  %t = memref.alloc() : !m
  gpu.memset %t, %x : !m, f32
  memref.copy %t, %out : !m to !m
  return
}

// The declaration says nothing of when this one ends, so the free stays below the wait.
// CHECK-LABEL: @still_running(
// CHECK: gpu.wait
// CHECK-NEXT: memref.dealloc
func.func @still_running(%x: f32) {
  %t = memref.alloc() : !m
  %token = gpu.memset async %t, %x : !m, f32
  gpu.wait [%token]
  memref.dealloc %t : !m
  return
}
