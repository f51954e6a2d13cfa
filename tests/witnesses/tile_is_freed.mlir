// Nothing frees the buffer, so a tile in its place would leak in each iteration.
!row = memref<4xf32, strided<[1], offset: ?>, 1>
func.func @main(%a: memref<4xf32>, %out: memref<4xf32>) {
  %all = memref.alloc() : memref<2x4xf32, 1>
  affine.for %i = 0 to 2 {
    %row = memref.subview %all[%i, 0] [1, 4] [1, 1] : memref<2x4xf32, 1> to !row
    linalg.add ins(%a, %out : memref<4xf32>, memref<4xf32>) outs(%row : !row)
    linalg.mul ins(%row, %a : !row, memref<4xf32>) outs(%out : memref<4xf32>)
  }
  return
}
