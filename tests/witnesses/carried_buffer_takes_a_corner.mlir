// flags: --workspace
// The rows shrink, and the reshape needs them without gaps.
!t = tensor<2x?xf32>
func.func @main(%a: tensor<2x8xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %first = tensor.cast %a : tensor<2x8xf32> to !t
  %last = scf.for %i = %c0 to %c4 step %c1 iter_args(%t = %first) -> !t {
    %size = tensor.dim %t, %c1 : !t
    %less = arith.subi %size, %c1 : index
    %rest = tensor.extract_slice %t[0, 1] [2, %less] [1, 1] : !t to !t
    %twice = arith.addf %rest, %rest : !t
    scf.yield %twice : !t
  }
  %flat = tensor.collapse_shape %last [[0, 1]] : !t into tensor<?xf32>
  %r = tensor.extract %flat[%c4] : tensor<?xf32>
  return %r : f32
}
