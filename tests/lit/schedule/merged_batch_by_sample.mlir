// RUN: pydps-opt %s --minimize-memory -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// Tiles may move along a merged batch, so this workspace does not grow with it.
// CHECK: func.func @by_sample({{.*}} memref<{{[0-9]+}}xi8> {pydps.workspace})
!tokens = tensor<?x4x128xf32>
func.func @by_sample(%x: !tokens, %w: tensor<128x2xf32>, %bias: tensor<?x4x2xf32>) -> tensor<?x4x2xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %batch = tensor.dim %x, %c0 : !tokens
  %wide = tensor.empty(%batch) : !tokens
  %features = linalg.tanh ins(%x : !tokens) outs(%wide : !tokens) -> !tokens
  %flat = tensor.collapse_shape %features [[0, 1], [2]] : !tokens into tensor<?x128xf32>
  %rows = affine.apply affine_map<()[n] -> (n * 4)>()[%batch]
  %narrow = tensor.empty(%rows) : tensor<?x2xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%narrow : tensor<?x2xf32>) -> tensor<?x2xf32>
  %sums = linalg.matmul ins(%flat, %w : tensor<?x128xf32>, tensor<128x2xf32>) outs(%zeros : tensor<?x2xf32>) -> tensor<?x2xf32>
  %split = tensor.expand_shape %sums [[0, 1], [2]] output_shape [%batch, 4, 2] : tensor<?x2xf32> into tensor<?x4x2xf32>
  %room = tensor.empty(%batch) : tensor<?x4x2xf32>
  %r = linalg.add ins(%split, %bias : tensor<?x4x2xf32>, tensor<?x4x2xf32>) outs(%room : tensor<?x4x2xf32>) -> tensor<?x4x2xf32>
  return %r : tensor<?x4x2xf32>
}
