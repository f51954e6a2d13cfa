// flags: --fuse-elementwise
// Fusion would replace %a, which the body does not use, by an empty tensor.
func.func @main(%d: tensor<2xf32>, %a: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]} ins(%d : tensor<2xf32>) outs(%a : tensor<2x2xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  } -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}
