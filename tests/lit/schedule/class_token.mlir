// The tokens of all samples are merged for a dense layer, and only the first of each is used.
// That one alone cannot pass the reshape, so the loop over the batch computes all of a sample's.

// RUN: pydps-opt %s --minimize-memory -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// CHECK-NOT: pydps.workspace
// CHECK: scf.for
!tokens = tensor<?x8x16xf32>
func.func @main(%x: !tokens, %w: tensor<16x16xf32>) -> tensor<?x16xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %batch = tensor.dim %x, %c0 : !tokens
  %flat = tensor.collapse_shape %x [[0, 1], [2]] : !tokens into tensor<?x16xf32>
  %rows = tensor.dim %flat, %c0 : tensor<?x16xf32>
  %empty = tensor.empty(%rows) : tensor<?x16xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x16xf32>) -> tensor<?x16xf32>
  %sums = linalg.matmul ins(%flat, %w : tensor<?x16xf32>, tensor<16x16xf32>) outs(%zeros : tensor<?x16xf32>) -> tensor<?x16xf32>
  %split = tensor.expand_shape %sums [[0, 1], [2]] output_shape [%batch, 8, 16] : tensor<?x16xf32> into !tokens
  %room = tensor.empty(%batch) : !tokens
  %tokens = linalg.tanh ins(%split : !tokens) outs(%room : !tokens) -> !tokens
  %first = tensor.extract_slice %tokens[0, 0, 0] [%batch, 1, 16] [1, 1, 1] : !tokens to tensor<?x1x16xf32>
  %token = tensor.collapse_shape %first [[0, 1], [2]] : tensor<?x1x16xf32> into tensor<?x16xf32>
  %out = tensor.empty(%batch) : tensor<?x16xf32>
  %r = linalg.exp ins(%token : tensor<?x16xf32>) outs(%out : tensor<?x16xf32>) -> tensor<?x16xf32>
  return %r : tensor<?x16xf32>
}
