// RUN: pydps check %s --minimize-memory --runs 1

// In the loop over rows the copy folds, so both sums start from one fill. A loop over the second's
// reduction would then start the first from its partial sums.
!rows = tensor<16x64xf32>
#same = affine_map<(i, j) -> (i, j)>
func.func @folded_copy(%x: tensor<16x64x4xf32>, %w: tensor<64x64xf32>) -> tensor<16xf32> {
  %one = arith.constant 1.0 : f32
  %room = tensor.empty() : !rows
  %start = linalg.fill ins(%one : f32) outs(%room : !rows) -> !rows
  %copy = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]} ins(%start : !rows) outs(%room : !rows) {
  ^bb0(%element: f32, %old: f32):
    linalg.yield %element : f32
  } -> !rows
  %hidden = linalg.reduce { arith.addf } ins(%x : tensor<16x64x4xf32>) outs(%start : !rows) dimensions = [2]
  %y = linalg.matmul ins(%hidden, %w : !rows, tensor<64x64xf32>) outs(%copy : !rows) -> !rows
  %empty = tensor.empty() : tensor<16xf32>
  %ones = linalg.fill ins(%one : f32) outs(%empty : tensor<16xf32>) -> tensor<16xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, j)>, affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (i)>],
      iterator_types = ["parallel", "reduction", "reduction"]} ins(%y, %y : !rows, !rows) outs(%ones : tensor<16xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %product = arith.mulf %a, %b : f32
    %new = arith.addf %sum, %product : f32
    linalg.yield %new : f32
  } -> tensor<16xf32>
  return %r : tensor<16xf32>
}

// The cast folds, and CSE merges the two tiles of the fill.
func.func @merged_tiles(%x: tensor<16x64x4xf32>, %w: tensor<64x64xf32>) -> (tensor<16xf32>, !rows) {
  %one = arith.constant 1.0 : f32
  %room = tensor.empty() : !rows
  %start = linalg.fill ins(%one : f32) outs(%room : !rows) -> !rows
  %same = tensor.cast %start : !rows to !rows
  %hidden = linalg.reduce { arith.addf } ins(%x : tensor<16x64x4xf32>) outs(%start : !rows) dimensions = [2]
  %twice = linalg.add ins(%hidden, %hidden : !rows, !rows) outs(%room : !rows) -> !rows
  %y = linalg.matmul ins(%twice, %w : !rows, tensor<64x64xf32>) outs(%same : !rows) -> !rows
  %empty = tensor.empty() : tensor<16xf32>
  %ones = linalg.fill ins(%one : f32) outs(%empty : tensor<16xf32>) -> tensor<16xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, j)>, affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (i)>],
      iterator_types = ["parallel", "reduction", "reduction"]} ins(%y, %y : !rows, !rows) outs(%ones : tensor<16xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %product = arith.mulf %a, %b : f32
    %new = arith.addf %sum, %product : f32
    linalg.yield %new : f32
  } -> tensor<16xf32>
  return %r, %start : tensor<16xf32>, !rows
}
