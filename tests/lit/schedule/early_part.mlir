// RUN: pydps-opt %s --minimize-memory --explain -o %t 2>&1 | FileCheck %s --check-prefix=WHY
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t --minimize-memory
// RUN: pydps-opt %t --minimize-memory | diff %t -

// Computed in the concat, the small early part would make that live beside the hidden layer.
// WHY: remark: the schedule takes the workspace from 16.1 KiB to 8.1 KiB
// CHECK-NOT: memref.alloc
func.func @main(%x: tensor<1x16xf32>, %w0: tensor<16x16xf32>, %w1: tensor<16x2048xf32>, %w2: tensor<2048x16xf32>,
                %w3: tensor<16x2032xf32>, %w4: tensor<2048x4xf32>) -> tensor<1x4xf32> {
  %zero = arith.constant 0.0 : f32
  %e0 = tensor.empty() : tensor<1x16xf32>
  %f0 = linalg.fill ins(%zero : f32) outs(%e0 : tensor<1x16xf32>) -> tensor<1x16xf32>
  %skip = linalg.matmul ins(%x, %w0 : tensor<1x16xf32>, tensor<16x16xf32>) outs(%f0 : tensor<1x16xf32>) -> tensor<1x16xf32>
  %e1 = tensor.empty() : tensor<1x2048xf32>
  %f1 = linalg.fill ins(%zero : f32) outs(%e1 : tensor<1x2048xf32>) -> tensor<1x2048xf32>
  %hidden = linalg.matmul ins(%skip, %w1 : tensor<1x16xf32>, tensor<16x2048xf32>) outs(%f1 : tensor<1x2048xf32>) -> tensor<1x2048xf32>
  %narrow = linalg.matmul ins(%hidden, %w2 : tensor<1x2048xf32>, tensor<2048x16xf32>) outs(%f0 : tensor<1x16xf32>) -> tensor<1x16xf32>
  %e3 = tensor.empty() : tensor<1x2032xf32>
  %f3 = linalg.fill ins(%zero : f32) outs(%e3 : tensor<1x2032xf32>) -> tensor<1x2032xf32>
  %wide = linalg.matmul ins(%narrow, %w3 : tensor<1x16xf32>, tensor<16x2032xf32>) outs(%f3 : tensor<1x2032xf32>) -> tensor<1x2032xf32>
  %joined = tensor.concat dim(1) %skip, %wide : (tensor<1x16xf32>, tensor<1x2032xf32>) -> tensor<1x2048xf32>
  %e4 = tensor.empty() : tensor<1x4xf32>
  %f4 = linalg.fill ins(%zero : f32) outs(%e4 : tensor<1x4xf32>) -> tensor<1x4xf32>
  %r = linalg.matmul ins(%joined, %w4 : tensor<1x2048xf32>, tensor<2048x4xf32>) outs(%f4 : tensor<1x4xf32>) -> tensor<1x4xf32>
  return %r : tensor<1x4xf32>
}
