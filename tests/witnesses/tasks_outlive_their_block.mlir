// without it, the output has: memref.dealloc
// The task is waited for only after its block, where the buffer would be freed.
func.func @main(%a: tensor<4xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %value = scf.execute_region -> !async.value<f32> {
    %e = math.exp %a : tensor<4xf32>
    %token, %read = async.execute -> !async.value<f32> {
      %x = tensor.extract %e[%c0] : tensor<4xf32>
      async.yield %x : f32
    }
    scf.yield %read : !async.value<f32>
  }
  %r = async.await %value : !async.value<f32>
  return %r : f32
}
