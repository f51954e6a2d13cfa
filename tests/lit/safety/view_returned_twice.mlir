// RUN: pydps-opt %s --workspace --fold-views -o %t

// The buffer behind the view is itself a copy of the third result.
// >>> view_twice([1, 2, 3, 4])
// ([4.0, 6.0], [4.0, 6.0], [2.0, 4.0, 6.0, 8.0])
!part = memref<2xf32, strided<[1], offset: 1>>
func.func @view_twice(%a: memref<?xf32>) -> (!part, !part, memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  %fixed = memref.alloc() : memref<4xf32>
  %part = memref.subview %fixed[1] [2] [1] : memref<4xf32> to !part
  %sum = memref.alloc(%n) : memref<?xf32>
  linalg.add ins(%a, %a : memref<?xf32>, memref<?xf32>) outs(%sum : memref<?xf32>)
  memref.copy %sum, %fixed : memref<?xf32> to memref<4xf32>
  return %part, %part, %sum : !part, !part, memref<?xf32>
}
