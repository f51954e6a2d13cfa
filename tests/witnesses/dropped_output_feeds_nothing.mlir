// Nothing reads the largest value afterwards, but its index depends on it.
func.func @main(%x: tensor<4xf32>) -> tensor<index> {
  %at = arith.constant dense<0> : tensor<index>
  %least = arith.constant dense<-1.0e30> : tensor<f32>
  %r:2 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
      ins(%x : tensor<4xf32>) outs(%at, %least : tensor<index>, tensor<f32>) {
  ^bb0(%v: f32, %where: index, %best: f32):
    %i = linalg.index 0 : index
    %is_better = arith.cmpf ogt, %v, %best : f32
    %new_where = arith.select %is_better, %i, %where : index
    %new_best = arith.select %is_better, %v, %best : f32
    linalg.yield %new_where, %new_best : index, f32
  } -> (tensor<index>, tensor<f32>)
  return %r#0 : tensor<index>
}
