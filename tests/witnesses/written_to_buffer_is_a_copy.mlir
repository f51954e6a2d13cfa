// The store must not change the tensor.
func.func @main(%a: tensor<4xf32>, %x: f32) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %e = math.exp %a : tensor<4xf32>
  %m = bufferization.to_buffer %e : tensor<4xf32> to memref<4xf32>
  memref.store %x, %m[%c0] : memref<4xf32>
  %new = memref.load %m[%c0] : memref<4xf32>
  %old = tensor.extract %e[%c0] : tensor<4xf32>
  return %new, %old : f32, f32
}
