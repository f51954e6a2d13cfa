// flags: --fuse-elementwise
// Fused into its consumer, the load would follow the store.
func.func @main(%a: tensor<4xf32>, %m: memref<f32>, %x: f32) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %s = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<4xf32>) outs(%e : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    %k = memref.load %m[] : memref<f32>
    %sum = arith.addf %in, %k : f32
    linalg.yield %sum : f32
  } -> tensor<4xf32>
  memref.store %x, %m[] : memref<f32>
  %r = arith.negf %s : tensor<4xf32>
  return %r : tensor<4xf32>
}
