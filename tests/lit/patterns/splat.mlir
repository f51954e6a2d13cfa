// RUN: pydps-opt %s -o %t
// RUN: %within-bounds %s %t
// RUN: pydps check %s %t
// RUN: FileCheck %s --input-file=%t

// Matmuls accumulate onto a zero constant. That should be a fill, not a stored table of zeros that is copied.
// expect: allocs<=1 copies<=0
// CHECK-NOT: memref.global
// CHECK-COUNT-2: linalg.fill
func.func @main(%x: tensor<2x8xf32>, %w1: tensor<8x16xf32>, %w2: tensor<16x4xf32>) -> tensor<2x4xf32> {
  %z1 = arith.constant dense<0.0> : tensor<2x16xf32>
  %z2 = arith.constant dense<0.0> : tensor<2x4xf32>
  %h = linalg.matmul ins(%x, %w1 : tensor<2x8xf32>, tensor<8x16xf32>) outs(%z1 : tensor<2x16xf32>) -> tensor<2x16xf32>
  %y = linalg.matmul ins(%h, %w2 : tensor<2x16xf32>, tensor<16x4xf32>) outs(%z2 : tensor<2x4xf32>) -> tensor<2x4xf32>
  return %y : tensor<2x4xf32>
}
