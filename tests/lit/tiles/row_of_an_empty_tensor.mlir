// RUN: pydps-opt %s -o %t
// RUN: %within-bounds %s %t
// RUN: pydps check %s %t

// A vectorized row kernel writes a row sliced from the outer empty tensor, piece by piece, then inserts it.
// expect: allocs<=0 copies<=0
func.func @main(%a: tensor<3x8xf32>) -> tensor<3x8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %z = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<3x8xf32>
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%acc = %e) -> tensor<3x8xf32> {
    %row = tensor.extract_slice %e[%i, 0] [1, 8] [1, 1] : tensor<3x8xf32> to tensor<8xf32>
    %w = scf.for %j = %c0 to %c8 step %c4 iter_args(%t = %row) -> tensor<8xf32> {
      %v = vector.transfer_read %a[%i, %j], %z {in_bounds = [true]} : tensor<3x8xf32>, vector<4xf32>
      %q = arith.mulf %v, %v : vector<4xf32>
      %u = vector.transfer_write %q, %t[%j] {in_bounds = [true]} : vector<4xf32>, tensor<8xf32>
      scf.yield %u : tensor<8xf32>
    }
    %n = tensor.insert_slice %w into %acc[%i, 0] [1, 8] [1, 1] : tensor<8xf32> into tensor<3x8xf32>
    scf.yield %n : tensor<3x8xf32>
  }
  return %r : tensor<3x8xf32>
}
