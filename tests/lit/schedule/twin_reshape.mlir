// RUN: pydps-opt %s --minimize-memory -o %t 2>&1 | FileCheck %s
// RUN: pydps check %s %t

// The pattern for the first reshape also matches the second, whose tiles start one element late.
// CHECK: warning: a schedule could not be applied, {{.*}} a tile of a reshape may start in the middle of a row
!all = tensor<17x32xf32>
!rows = tensor<16x32xf32>
func.func @main(%a: !all, %b: !all, %w: tensor<32xf32>) -> tensor<16xf32> {
  %zero = arith.constant 0.0 : f32
  %narrow = tensor.empty() : tensor<16xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%narrow : tensor<16xf32>) -> tensor<16xf32>
  %room = tensor.empty() : !all
  %hidden = linalg.tanh ins(%a : !all) outs(%room : !all) -> !all
  %flat_a = tensor.collapse_shape %hidden [[0, 1]] : !all into tensor<544xf32>
  %flat_b = tensor.collapse_shape %b [[0, 1]] : !all into tensor<544xf32>
  %early = tensor.extract_slice %flat_a[0] [512] [1] : tensor<544xf32> to tensor<512xf32>
  %late = tensor.extract_slice %flat_b[1] [512] [1] : tensor<544xf32> to tensor<512xf32>
  %first = tensor.expand_shape %early [[0, 1]] output_shape [16, 32] : tensor<512xf32> into !rows
  %second = tensor.expand_shape %late [[0, 1]] output_shape [16, 32] : tensor<512xf32> into !rows
  %wide = tensor.empty() : !rows
  %difference = linalg.sub ins(%first, %second : !rows, !rows) outs(%wide : !rows) -> !rows
  %sums = linalg.matvec ins(%difference, %w : !rows, tensor<32xf32>) outs(%zeros : tensor<16xf32>) -> tensor<16xf32>
  return %sums : tensor<16xf32>
}
