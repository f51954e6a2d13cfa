// RUN: %run-passes %s --pass='apply patterns' | FileCheck %s

// The patterns trust the marks.
// CHECK: @f(
// CHECK-NEXT: linalg.fill {{.*}} outs(%arg1
// CHECK-NEXT: return
!m = memref<4xf32>
func.func @f(%x: f32, %out: !m) {
  %t = memref.alloc() : !m
  linalg.fill ins(%x : f32) outs(%t : !m)
  memref.copy %t, %out {pydps.to_target} : !m to !m
  memref.dealloc %t {pydps.dead} : !m
  return
}
