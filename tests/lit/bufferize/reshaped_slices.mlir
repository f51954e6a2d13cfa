// RUN: pydps-opt %s -o %t
// RUN: %within-bounds %s %t
// RUN: pydps check %s %t

// Slices of an argument are reshaped and read; neither needs a buffer of its own.
// expect: allocs<=0 copies<=0
func.func @main(%a: tensor<4x2x3xf32>, %i: index) -> tensor<6xf32> {
  %s = tensor.extract_slice %a[%i, 0, 0] [1, 2, 3] [1, 1, 1] : tensor<4x2x3xf32> to tensor<1x2x3xf32>
  %c = tensor.collapse_shape %s [[0, 1, 2]] : tensor<1x2x3xf32> into tensor<6xf32>
  %t = tensor.extract_slice %a[1, 0, 0] [1, 2, 3] [1, 1, 1] : tensor<4x2x3xf32> to tensor<2x3xf32>
  %d = tensor.collapse_shape %t [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  %r = arith.mulf %c, %d : tensor<6xf32>
  return %r : tensor<6xf32>
}
