// RUN: pydps-opt %s --minimize-memory -o %t 2>&1 | count 0
// RUN: pydps check %s %t

// The short cut has a stride. Its rows soon lie past the long way's tile, so they cannot be cut from that.
!all = tensor<1x128x32xf32>
!rows = tensor<1x64x32xf32>
func.func @main(%x: tensor<1x128x2xf32>, %v: tensor<1x2x32xf32>, %w: tensor<3x32x32xf32>, %u: tensor<1x32x32xf32>) -> tensor<1x64xf32> {
  %zero = arith.constant 0.0 : f32
  %room = tensor.empty() : !all
  %start = linalg.fill ins(%zero : f32) outs(%room : !all) -> !all
  %hidden = linalg.batch_matmul ins(%x, %v : tensor<1x128x2xf32>, tensor<1x2x32xf32>) outs(%start : !all) -> !all
  %empty = tensor.empty() : !rows
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !rows) -> !rows
  %long = linalg.conv_1d_nwc_wcf ins(%hidden, %w : !all, tensor<3x32x32xf32>) outs(%zeros : !rows) -> !rows
  %late = linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>} ins(%hidden, %u : !all, tensor<1x32x32xf32>) outs(%zeros : !rows) -> !rows
  %both = linalg.add ins(%long, %late : !rows, !rows) outs(%empty : !rows) -> !rows
  %narrow = tensor.empty() : tensor<1x64xf32>
  %none = linalg.fill ins(%zero : f32) outs(%narrow : tensor<1x64xf32>) -> tensor<1x64xf32>
  %r = linalg.reduce { arith.addf } ins(%both : !rows) outs(%none : tensor<1x64xf32>) dimensions = [2]
  return %r : tensor<1x64xf32>
}
