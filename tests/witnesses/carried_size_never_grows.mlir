// flags: --workspace
// The tensor grows with each iteration.
func.func @main(%a: tensor<4xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %first = tensor.cast %a : tensor<4xf32> to tensor<?xf32>
  %last = scf.for %i = %c0 to %c4 step %c1 iter_args(%t = %first) -> tensor<?xf32> {
    %longer = tensor.concat dim(0) %a, %t : (tensor<4xf32>, tensor<?xf32>) -> tensor<?xf32>
    scf.yield %longer : tensor<?xf32>
  }
  %size = tensor.dim %last, %c0 : tensor<?xf32>
  %bits = arith.index_cast %size : index to i32
  %r = arith.sitofp %bits : i32 to f32
  return %r : f32
}
