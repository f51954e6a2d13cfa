// RUN: pydps-opt %s --minimize-memory -o %t 2>&1 | FileCheck %s
// RUN: pydps check %s %t

// MLIR aborts on a tile size that folds to 0.
// CHECK: warning: a schedule could not be applied, {{.*}} MLIR stopped on a tile
!sums = tensor<4xf32>
func.func @no_columns(%x: tensor<64x32xf32>) -> !sums {
  %nothing = arith.constant 0 : i64
  %count = arith.index_cast %nothing : i64 to index
  %zero = arith.constant 0.0 : f32
  %room = tensor.empty() : tensor<64x32xf32>
  %squares = linalg.square ins(%x : tensor<64x32xf32>) outs(%room : tensor<64x32xf32>) -> tensor<64x32xf32>
  %none = tensor.extract_slice %squares[3, 1] [4, %count] [1, 1] : tensor<64x32xf32> to tensor<4x?xf32>
  %empty = tensor.empty() : !sums
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !sums) -> !sums
  %r = linalg.reduce { arith.addf } ins(%none : tensor<4x?xf32>) outs(%zeros : !sums) dimensions = [1]
  return %r : !sums
}
