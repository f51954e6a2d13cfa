// RUN: %run-passes %s --pass='remove waste' | FileCheck %s

// Nothing reads the temporary.
// CHECK: memref.alloc() {pydps.unused}
// CHECK: linalg.fill {pydps.dead}
!m = memref<4xf32>
func.func @f(%x: f32) {
  %t = memref.alloc() : !m
  linalg.fill ins(%x : f32) outs(%t : !m)
  return
}
