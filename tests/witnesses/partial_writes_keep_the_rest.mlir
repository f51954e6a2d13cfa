// The mask leaves two elements as they were.
func.func @main(%a: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %v = arith.constant dense<7.0> : vector<4xf32>
  %m = vector.constant_mask [2] : vector<4xi1>
  %r = vector.transfer_write %v, %a[%c0], %m {in_bounds = [true]} : vector<4xf32>, tensor<4xf32>
  return %r : tensor<4xf32>
}
