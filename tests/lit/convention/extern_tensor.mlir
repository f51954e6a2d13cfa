// RUN: pydps-opt %s -o %t
// RUN: %within-bounds %s %t

// A model hands its result to a logging routine that is declared on tensors. The output must have no tensors left, so it can be lowered.
// expect: allocs<=0 copies<=0
func.func private @log_scores(tensor<2x3xf32> {bufferization.access = "read"})
func.func @main(%x: tensor<2x4xf32>, %w: tensor<4x3xf32>) -> tensor<2x3xf32> {
  %z = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<2x3xf32>
  %f = linalg.fill ins(%z : f32) outs(%e : tensor<2x3xf32>) -> tensor<2x3xf32>
  %m = linalg.matmul ins(%x, %w : tensor<2x4xf32>, tensor<4x3xf32>) outs(%f : tensor<2x3xf32>) -> tensor<2x3xf32>
  call @log_scores(%m) : (tensor<2x3xf32>) -> ()
  return %m : tensor<2x3xf32>
}
