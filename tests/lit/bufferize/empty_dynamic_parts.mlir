// RUN: pydps-opt %s -o %t

// >>> concat([1, 2, 3, 4], [])
// [1.0, 2.0, 3.0, 4.0]
func.func @concat(%a: tensor<4xf32>, %c: tensor<?xf32>) -> (tensor<4xf32>) {
  %s = tensor.concat dim(0) %a, %c : (tensor<4xf32>, tensor<?xf32>) -> tensor<4xf32>
  return %s : tensor<4xf32>
}
