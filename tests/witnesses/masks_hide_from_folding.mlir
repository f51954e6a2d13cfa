// flags: --fuse-elementwise
// MLIR's folder would take the write for a copy of all of %b.
func.func @main(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %m = vector.constant_mask [2] : vector<4xi1>
  %v = vector.transfer_read %b[%c0], %pad {in_bounds = [true]} : tensor<4xf32>, vector<4xf32>
  %w = vector.transfer_write %v, %a[%c0], %m {in_bounds = [true]} : vector<4xf32>, tensor<4xf32>
  %r = arith.negf %w : tensor<4xf32>
  return %r : tensor<4xf32>
}
