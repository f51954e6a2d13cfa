// flags: --workspace
// The last rows are written first, and would land on rows that are yet to be read.
func.func @main(%in: memref<17x16xf32>, %out: memref<16x16xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %old = memref.alloc() : memref<17x16xf32>
  linalg.tanh ins(%in : memref<17x16xf32>) outs(%old : memref<17x16xf32>)
  %new = memref.alloc() : memref<16x16xf32>
  scf.for %i = %c0 to %c16 step %c1 {
    %next = arith.addi %i, %c1 : index
    %at = affine.apply affine_map<(i) -> (15 - i)>(%i)
    %upper = memref.subview %old[%i, 0] [1, 16] [1, 1] : memref<17x16xf32> to memref<16xf32, strided<[1], offset: ?>>
    %lower = memref.subview %old[%next, 0] [1, 16] [1, 1] : memref<17x16xf32> to memref<16xf32, strided<[1], offset: ?>>
    %row = memref.subview %new[%at, 0] [1, 16] [1, 1] : memref<16x16xf32> to memref<16xf32, strided<[1], offset: ?>>
    linalg.sub ins(%upper, %lower : memref<16xf32, strided<[1], offset: ?>>, memref<16xf32, strided<[1], offset: ?>>) outs(%row : memref<16xf32, strided<[1], offset: ?>>)
  }
  linalg.matmul ins(%new, %new : memref<16x16xf32>, memref<16x16xf32>) outs(%out : memref<16x16xf32>)
  memref.dealloc %old : memref<17x16xf32>
  memref.dealloc %new : memref<16x16xf32>
  return
}
