// flags: --fuse-elementwise
// Fused, the producer would square %b again for each column.
func.func @main(%a: tensor<4x4xf32>, %b: tensor<4xf32>) -> (tensor<4x4xf32>) {
  %p = linalg.generic {indexing_maps=[affine_map<(i)->(i)>], iterator_types=["parallel"]} outs(%b : tensor<4xf32>) {
  ^bb0(%o: f32):
    %w = arith.mulf %o, %o : f32
    linalg.yield %w : f32
  } -> tensor<4xf32>
  %r = linalg.generic {indexing_maps=[affine_map<(i,j)->(i,j)>,affine_map<(i,j)->(i)>,affine_map<(i,j)->(i,j)>], iterator_types=["parallel","parallel"]} ins(%a, %p : tensor<4x4xf32>, tensor<4xf32>) outs(%a : tensor<4x4xf32>) {
  ^bb0(%in: f32, %q: f32, %o: f32):
    %z = arith.addf %in, %q : f32
    linalg.yield %z : f32
  } -> tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}
