// MLIR's folder of such a transpose fails if its input becomes static before its output does.

// RUN: pydps-opt %s --shape 0=2x5 | FileCheck %s
// RUN: pydps check %s --shape 0=2x5
// CHECK: @main(%arg0: memref<2x5xf32>, %arg1: memref<5x5xf32>, %arg2: memref<2x5xf32>
func.func @main(%x: tensor<?x5xf32>, %w: tensor<5x5xf32>) -> tensor<?x5xf32> {
  %c0 = arith.constant 0 : index
  %batch = tensor.dim %x, %c0 : tensor<?x5xf32>
  %m = linalg.matmul ins(%x, %w : tensor<?x5xf32>, tensor<5x5xf32>) outs(%x : tensor<?x5xf32>) -> tensor<?x5xf32>
  %e = tensor.empty(%batch) : tensor<?x5xf32>
  %t = linalg.transpose ins(%m : tensor<?x5xf32>) outs(%e : tensor<?x5xf32>) permutation = [0, 1]
  %r = linalg.matmul ins(%x, %w : tensor<?x5xf32>, tensor<5x5xf32>) outs(%t : tensor<?x5xf32>) -> tensor<?x5xf32>
  return %r : tensor<?x5xf32>
}
