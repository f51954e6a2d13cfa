// RUN: pydps-opt %s --fold-views | FileCheck %s

!square = memref<8x8xf32>

// The weights were packed to be read in that order, step after step.
// CHECK-LABEL: func.func @packed_for_a_loop(
// CHECK: linalg.transpose
func.func @packed_for_a_loop(%x: !square, %w: !square, %y: !square) {
  %packed = memref.alloc() : !square
  linalg.transpose ins(%w : !square) outs(%packed : !square) permutation = [1, 0]
  affine.for %step = 0 to 100 {
    linalg.matmul ins(%x, %packed : !square, !square) outs(%y : !square)
  }
  return
}

// CHECK-LABEL: func.func @read_once_by_a_loop(
// CHECK: memref.transpose
// CHECK-NOT: memref.alloc
!row = memref<8xf32, strided<[1], offset: ?>>
func.func @read_once_by_a_loop(%w: !square, %sum: memref<8xf32>) {
  %t = memref.alloc() : !square
  linalg.transpose ins(%w : !square) outs(%t : !square) permutation = [1, 0]
  affine.for %i = 0 to 8 {
    %row = memref.subview %t[%i, 0] [1, 8] [1, 1] : !square to !row
    linalg.add ins(%row, %sum : !row, memref<8xf32>) outs(%sum : memref<8xf32>)
  }
  return
}
