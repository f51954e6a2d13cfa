// RUN: pydps-opt %s --minimize-memory --explain -o %t 2>&1 | FileCheck %s --check-prefix=WHY
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t --minimize-memory
// RUN: pydps-opt %t --minimize-memory | diff %t -

// Only tiles of the inner reduction would make %terms smaller. They would add in another order.
// WHY: remark: the program keeps its order, and its workspace of 1.0 KiB
// CHECK-NOT: scf.for
func.func @main(%x: tensor<256xf32>, %w: tensor<2xf32>) -> tensor<f32> {
  %zero = arith.constant 0.0 : f32
  %wide = tensor.empty() : tensor<256xf32>
  %terms = linalg.exp ins(%x : tensor<256xf32>) outs(%wide : tensor<256xf32>) -> tensor<256xf32>
  %empty = tensor.empty() : tensor<f32>
  %start = linalg.fill ins(%zero : f32) outs(%empty : tensor<f32>) -> tensor<f32>
  %sum = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> ()>], iterator_types = ["reduction", "reduction"]} ins(%w, %terms : tensor<2xf32>, tensor<256xf32>) outs(%start : tensor<f32>) {
  ^bb0(%weight: f32, %term: f32, %old: f32):
    %product = arith.mulf %weight, %term : f32
    %new = arith.addf %old, %product : f32
    linalg.yield %new : f32
  } -> tensor<f32>
  return %sum : tensor<f32>
}
