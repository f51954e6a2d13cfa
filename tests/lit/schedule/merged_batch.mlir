// RUN: pydps check %s --minimize-memory

// The flattened tensor has four rows for each sample. A tile of its source must not take that
// number for the batch.
!samples = tensor<?x4x8x16xf32>
func.func @main(%x: !samples, %w: tensor<128x2xf32>) -> tensor<?x2xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %batch = tensor.dim %x, %c0 : !samples
  %wide = tensor.empty(%batch) : !samples
  %features = linalg.tanh ins(%x : !samples) outs(%wide : !samples) -> !samples
  %flat = tensor.collapse_shape %features [[0, 1], [2, 3]] : !samples into tensor<?x128xf32>
  %rows = tensor.dim %flat, %c0 : tensor<?x128xf32>
  %narrow = tensor.empty(%rows) : tensor<?x2xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%narrow : tensor<?x2xf32>) -> tensor<?x2xf32>
  %r = linalg.matmul ins(%flat, %w : tensor<?x128xf32>, tensor<128x2xf32>) outs(%zeros : tensor<?x2xf32>) -> tensor<?x2xf32>
  return %r : tensor<?x2xf32>
}
