// RUN: %run-passes %s --pass='place allocations' | FileCheck %s

// The pass only marks. The allocation and the copy are still there.
// CHECK: memref.alloc()
// CHECK: memref.copy %alloc, %arg1 {pydps.to_target}
// CHECK: memref.dealloc {{.*}} {pydps.dead}
!m = memref<4xf32>
func.func @f(%x: f32, %out: !m) {
  %t = memref.alloc() : !m
  linalg.fill ins(%x : f32) outs(%t : !m)
  memref.copy %t, %out : !m to !m
  memref.dealloc %t : !m
  return
}
