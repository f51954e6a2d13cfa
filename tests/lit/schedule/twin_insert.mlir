// RUN: pydps-opt %s --minimize-memory -o %t 2>&1 | FileCheck %s
// RUN: pydps check %s %t

// The pattern for the first insert also matches the second, whose last tiles lie past its source.
// CHECK: warning: a schedule could not be applied, {{.*}} a tile of an insert may miss what is inserted
!all = tensor<32x32xf32>
!rows = tensor<16x32xf32>
func.func @main(%a: !rows, %b: !rows, %w: tensor<32xf32>) -> tensor<16xf32> {
  %zero = arith.constant 0.0 : f32
  %narrow = tensor.empty() : tensor<16xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%narrow : tensor<16xf32>) -> tensor<16xf32>
  %room = tensor.empty() : !all
  %blank = linalg.fill ins(%zero : f32) outs(%room : !all) -> !all
  %with_a = tensor.insert_slice %a into %blank[0, 0] [16, 32] [1, 1] : !rows into !all
  %with_b = tensor.insert_slice %b into %blank[0, 0] [16, 32] [1, 1] : !rows into !all
  %first = tensor.extract_slice %with_a[0, 0] [16, 32] [1, 1] : !all to !rows
  %second = tensor.extract_slice %with_b[5, 0] [16, 32] [1, 1] : !all to !rows
  %wide = tensor.empty() : !rows
  %difference = linalg.sub ins(%first, %second : !rows, !rows) outs(%wide : !rows) -> !rows
  %sums = linalg.matvec ins(%difference, %w : !rows, tensor<32xf32>) outs(%zeros : tensor<16xf32>) -> tensor<16xf32>
  return %sums : tensor<16xf32>
}
