// Only a part of the transpose is used, but it is a view, so there is nothing to narrow.

// RUN: pydps-opt %s --minimize-memory --fold-views --explain -o %t 2>&1 | FileCheck %s --implicit-check-not="only the part"
// RUN: pydps check %s %t
// CHECK: remark: the schedule takes the workspace
func.func @main(%x: tensor<8x16xf32>, %w: tensor<8x32xf32>, %v: tensor<32x2xf32>) -> tensor<2x2xf32> {
  %zero = arith.constant 0.0 : f32
  %tall = tensor.empty() : tensor<16x8xf32>
  %turned = linalg.transpose ins(%x : tensor<8x16xf32>) outs(%tall : tensor<16x8xf32>) permutation = [1, 0]
  %rows = tensor.extract_slice %turned[3, 0] [2, 8] [1, 1] : tensor<16x8xf32> to tensor<2x8xf32>
  %wide = tensor.empty() : tensor<2x32xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%wide : tensor<2x32xf32>) -> tensor<2x32xf32>
  %hidden = linalg.matmul ins(%rows, %w : tensor<2x8xf32>, tensor<8x32xf32>) outs(%zeros : tensor<2x32xf32>) -> tensor<2x32xf32>
  %small = tensor.empty() : tensor<2x2xf32>
  %start = linalg.fill ins(%zero : f32) outs(%small : tensor<2x2xf32>) -> tensor<2x2xf32>
  %r = linalg.matmul ins(%hidden, %v : tensor<2x32xf32>, tensor<32x2xf32>) outs(%start : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}
