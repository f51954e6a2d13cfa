// visible only in the IR
// The window is in bounds only after the assert.
func.func @main(%x: f32, %at: index, %o: memref<8xf32>) {
  %last = arith.constant 4 : index
  %t = memref.alloc() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<4xf32>)
  linalg.add ins(%t, %t : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %fits = arith.cmpi ule, %at, %last : index
  cf.assert %fits, "offset out of range"
  %w = memref.subview %o[%at] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: ?>>
  memref.copy %t, %w : memref<4xf32> to memref<4xf32, strided<[1], offset: ?>>
  memref.dealloc %t : memref<4xf32>
  return
}
