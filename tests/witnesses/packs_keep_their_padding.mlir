// Lowering TOSA folds the other ops, and MLIR would fold this pack to a splat of fives.
func.func @main(%x: f32, %y: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %fives = arith.constant dense<5.0> : tensor<3xf32>
  %empty = tensor.empty() : tensor<2x2xf32>
  %packed = linalg.pack %fives padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [2]
      into %empty : tensor<3xf32> -> tensor<2x2xf32>
  %sum = tosa.add %packed, %y : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %sum : tensor<2x2xf32>
}
