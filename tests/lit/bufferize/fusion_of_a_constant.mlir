// MLIR rounds expm1 and log1p of a constant in another way, so fusion must not show it one.

// RUN: pydps check %s --fuse-elementwise
// RUN: pydps check %s --fuse-elementwise --minimize-memory

#each = affine_map<(i) -> (i)>
func.func @main(%x: tensor<64xf32>) -> tensor<64xf32> {
  %small = arith.constant 0.003 : f32
  %empty = tensor.empty() : tensor<64xf32>
  %filled = linalg.fill ins(%small : f32) outs(%empty : tensor<64xf32>) -> tensor<64xf32>
  %r = linalg.generic {indexing_maps = [#each, #each, #each], iterator_types = ["parallel"]}
      ins(%x, %filled : tensor<64xf32>, tensor<64xf32>) outs(%empty : tensor<64xf32>) {
  ^bb0(%element: f32, %rate: f32, %_: f32):
    %growth = math.expm1 %rate : f32
    %product = arith.mulf %element, %growth : f32
    linalg.yield %product : f32
  } -> tensor<64xf32>
  %t = math.log1p %filled : tensor<64xf32>
  %u = arith.addf %t, %r : tensor<64xf32>
  return %u : tensor<64xf32>
}
