// RUN: %run-passes %s --pass='shrink to tiles' | FileCheck %s

// CHECK: memref.alloc() {pydps.unused} : memref<4x8xf32>
// CHECK: affine.for
// CHECK-NEXT: memref.alloc() {{.*}} : memref<8xf32>
!row = memref<8xf32, strided<[1], offset: ?>>
func.func @f(%x: f32, %dot: memref<f32>) {
  %all = memref.alloc() : memref<4x8xf32>
  affine.for %i = 0 to 4 {
    %row = memref.subview %all[%i, 0] [1, 8] [1, 1] : memref<4x8xf32> to !row
    linalg.fill ins(%x : f32) outs(%row : !row)
    linalg.dot ins(%row, %row : !row, !row) outs(%dot : memref<f32>)
  }
  return
}
