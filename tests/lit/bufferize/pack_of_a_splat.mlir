// RUN: pydps-opt %s -o %t
// RUN: pydps check %s %t --dim 2
// RUN: pydps check %s --dim 2 --fuse-elementwise
// RUN: pydps check %s --dim 2 --minimize-memory
// RUN: pydps check %s --shape 1=2x2
// RUN: pydps-opt %s --emit=tensor | FileCheck %s

// MLIR's folder would drop the padding.
// CHECK: linalg.pack {{.*}} padding_value(
// >>> main(7.0, [[0, 0], [0, 0]])
// [[5.0, 5.0], [5.0, 7.0]]
func.func @main(%x: f32, %y: tensor<?x2xf32>) -> tensor<2x2xf32> {
  %fives = arith.constant dense<5.0> : tensor<3xf32>
  %empty = tensor.empty() : tensor<2x2xf32>
  %packed = linalg.pack %fives padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [2]
      into %empty : tensor<3xf32> -> tensor<2x2xf32>
  %sum = tosa.add %packed, %y : (tensor<2x2xf32>, tensor<?x2xf32>) -> tensor<2x2xf32>
  return %sum : tensor<2x2xf32>
}
