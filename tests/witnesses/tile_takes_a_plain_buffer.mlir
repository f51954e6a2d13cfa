// The callee takes a buffer with gaps.
!tile = memref<2xf32, strided<[2], offset: ?>>
func.func private @first(%tile: !tile) -> f32 {
  %c0 = arith.constant 0 : index
  %x = memref.load %tile[%c0] : !tile
  return %x : f32
}
func.func @main(%x: f32, %out: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %all = memref.alloc() : memref<8xf32>
  scf.for %i = %c0 to %c4 step %c1 {
    %tile = memref.subview %all[%i] [2] [2] : memref<8xf32> to !tile
    linalg.fill ins(%x : f32) outs(%tile : !tile)
    %y = func.call @first(%tile) : (!tile) -> f32
    memref.store %y, %out[%i] : memref<4xf32>
  }
  return
}
