// RUN: pydps-opt %s --minimize-memory -o %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not=linalg.conv
// RUN: pydps check %s %t --minimize-memory

// The short cut of each block takes its rows from the wider tile that the convolution needs, so
// each op stands once in the one loop. The two sums take their operands in opposite orders.
// CHECK: scf.for
// CHECK-COUNT-4: linalg.conv_1d_nwc_wcf
!rows = tensor<1x121x8xf32>
!padded = tensor<1x123x8xf32>
!kernel = tensor<3x8x8xf32>
func.func @main(%x: !padded, %w: !kernel) -> tensor<1x119x8xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !rows
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !rows) -> !rows
  %stem = linalg.conv_1d_nwc_wcf ins(%x, %w : !padded, !kernel) outs(%zeros : !rows) -> !rows
  %padded1 = tensor.pad %stem low[0, 1, 0] high[0, 1, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %zero : f32
  } : !rows to !padded
  %long1 = linalg.conv_1d_nwc_wcf ins(%padded1, %w : !padded, !kernel) outs(%zeros : !rows) -> !rows
  %sum1 = linalg.add ins(%stem, %long1 : !rows, !rows) outs(%empty : !rows) -> !rows
  %padded2 = tensor.pad %sum1 low[0, 1, 0] high[0, 1, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %zero : f32
  } : !rows to !padded
  %long2 = linalg.conv_1d_nwc_wcf ins(%padded2, %w : !padded, !kernel) outs(%zeros : !rows) -> !rows
  %sum2 = linalg.add ins(%long2, %sum1 : !rows, !rows) outs(%empty : !rows) -> !rows
  %shorter = tensor.empty() : tensor<1x119x8xf32>
  %start = linalg.fill ins(%zero : f32) outs(%shorter : tensor<1x119x8xf32>) -> tensor<1x119x8xf32>
  %head = linalg.conv_1d_nwc_wcf ins(%sum2, %w : !rows, !kernel) outs(%start : tensor<1x119x8xf32>) -> tensor<1x119x8xf32>
  return %head : tensor<1x119x8xf32>
}
