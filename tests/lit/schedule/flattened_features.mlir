// RUN: pydps-opt %s --minimize-memory --explain -o %t 2>&1 | FileCheck %s --check-prefix=WHY
// RUN: pydps check %s %t --minimize-memory
// RUN: pydps-opt %t --minimize-memory | diff %t -

// A tile of the matmul's sum passes the reshape only if it is a whole row of the features.
// WHY: remark: linalg.matmul at line {{.*}} is computed 16 of 512 steps of its outermost reduction
// WHY: remark: the schedule takes the workspace from 2.0 KiB to 4 B
!features = tensor<1x32x16xf32>
func.func @main(%x: tensor<1x34x2xf32>, %kernel: tensor<3x2x16xf32>, %w: tensor<512x4xf32>) -> tensor<1x4xf32> {
  %zero = arith.constant 0.0 : f32
  %e0 = tensor.empty() : !features
  %f0 = linalg.fill ins(%zero : f32) outs(%e0 : !features) -> !features
  %sums = linalg.conv_1d_nwc_wcf ins(%x, %kernel : tensor<1x34x2xf32>, tensor<3x2x16xf32>) outs(%f0 : !features) -> !features
  %features = linalg.tanh ins(%sums : !features) outs(%e0 : !features) -> !features
  %flat = tensor.collapse_shape %features [[0], [1, 2]] : !features into tensor<1x512xf32>
  %e1 = tensor.empty() : tensor<1x4xf32>
  %f1 = linalg.fill ins(%zero : f32) outs(%e1 : tensor<1x4xf32>) -> tensor<1x4xf32>
  %classes = linalg.matmul ins(%flat, %w : tensor<1x512xf32>, tensor<512x4xf32>) outs(%f1 : tensor<1x4xf32>) -> tensor<1x4xf32>
  return %classes : tensor<1x4xf32>
}
