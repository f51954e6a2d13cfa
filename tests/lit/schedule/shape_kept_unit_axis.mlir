// Once %c1 is folded into these slices, MLIR would take their first axis for the one that they drop.

// RUN: pydps check %s --shape 0=2x7x7x7 --shape 1=2x7x7x7
func.func @main(%a: tensor<?x7x7x7xf32>, %b: tensor<?x7x7x7xf32>) -> (tensor<1x3x7xf32>, tensor<?x7x7x7xf32>) {
  %c1 = arith.constant 1 : index
  %e = arith.mulf %a, %a : tensor<?x7x7x7xf32>
  %r = tensor.extract_slice %e[0, %c1, 0, 0] [1, 3, 7, 1] [1, 1, 1, 1] : tensor<?x7x7x7xf32> to tensor<1x3x7xf32>
  %s = arith.addf %r, %r : tensor<1x3x7xf32>
  %u = tensor.insert_slice %s into %b[0, %c1, 0, 0] [1, 3, 7, 1] [1, 1, 1, 1] : tensor<1x3x7xf32> into tensor<?x7x7x7xf32>
  return %s, %u : tensor<1x3x7xf32>, tensor<?x7x7x7xf32>
}
