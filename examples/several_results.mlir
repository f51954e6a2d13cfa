// The two tensors become out-params. The two scalars are still returned.
func.func @several(%a: tensor<4xf32>, %b: tensor<4xf32>, %x: f32, %n: i32)
    -> (tensor<4xf32>, f32, tensor<4xf32>, i32) {
  %empty = tensor.empty() : tensor<4xf32>
  %sum = linalg.add ins(%a, %b : tensor<4xf32>, tensor<4xf32>) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  %product = linalg.mul ins(%a, %b : tensor<4xf32>, tensor<4xf32>) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  %square = arith.mulf %x, %x : f32
  return %sum, %square, %product, %n : tensor<4xf32>, f32, tensor<4xf32>, i32
}
