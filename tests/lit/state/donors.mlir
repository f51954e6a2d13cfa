// RUN: pydps-opt %s --donate=marked -o %t
// RUN: %within-bounds %s %t
// RUN: pydps check %s %t --donate=marked

// Each donor gets the result that updates it, whatever their order.
// expect: allocs<=0 copies<=0
func.func @main(%arg0: tensor<4xf32> {jax.buffer_donor = true}, %arg1: tensor<4xf32> {jax.buffer_donor = true}, %arg2: f32, %arg3: index) -> (tensor<4xf32>, tensor<4xf32>) {
  %inserted = tensor.insert %arg2 into %arg1[%arg3] : tensor<4xf32>
  %inserted_0 = tensor.insert %arg2 into %arg0[%arg3] : tensor<4xf32>
  return %inserted, %inserted_0 : tensor<4xf32>, tensor<4xf32>
}
