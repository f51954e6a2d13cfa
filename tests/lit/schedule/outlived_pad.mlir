// RUN: pydps-opt %s --minimize-memory --explain -o %t 2>&1 | FileCheck %s --check-prefix=WHY
// RUN: pydps check %s %t --minimize-memory
// RUN: pydps-opt %t --minimize-memory | diff %t -

// The short cut keeps %first. Computed in its pad, it would keep all of that beside the next pad.
// WHY: remark: the schedule takes the workspace from 8.5 KiB to 5.5 KiB
!small = tensor<1x2x64xf32>
!padded = tensor<1x16x64xf32>
!kernel = tensor<15x64xf32>
func.func @main(%x: !small, %kernel: !kernel, %w: tensor<1x64x64xf32>, %last: tensor<1x64x1xf32>,
                %table: tensor<1408xf32>) -> tensor<1x2x1xf32> {
  %n = arith.constant 7 : index
  // This is needed whole, so one pad may stay as it is.
  %whole = math.tanh %table : tensor<1408xf32>
  %any = tensor.extract %whole[%n] : tensor<1408xf32>
  %empty = tensor.empty() : !small
  %start = linalg.fill ins(%any : f32) outs(%empty : !small) -> !small
  %first = linalg.batch_matmul ins(%x, %w : !small, tensor<1x64x64xf32>) outs(%start : !small) -> !small
  %padded1 = tensor.pad %first low[0, 7, 0] high[0, 7, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %any : f32
  } : !small to !padded
  %spread1 = linalg.depthwise_conv_1d_nwc_wc ins(%padded1, %kernel : !padded, !kernel) outs(%start : !small) -> !small
  %mixed = linalg.batch_matmul ins(%spread1, %w : !small, tensor<1x64x64xf32>) outs(%start : !small) -> !small
  %padded2 = tensor.pad %mixed low[0, 7, 0] high[0, 7, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %any : f32
  } : !small to !padded
  %spread2 = linalg.depthwise_conv_1d_nwc_wc ins(%padded2, %kernel : !padded, !kernel) outs(%start : !small) -> !small
  %sum = linalg.add ins(%spread2, %first : !small, !small) outs(%empty : !small) -> !small
  %e = tensor.empty() : tensor<1x2x1xf32>
  %f = linalg.fill ins(%any : f32) outs(%e : tensor<1x2x1xf32>) -> tensor<1x2x1xf32>
  %head = linalg.batch_matmul ins(%sum, %last : !small, tensor<1x64x1xf32>) outs(%f : tensor<1x2x1xf32>) -> tensor<1x2x1xf32>
  return %head : tensor<1x2x1xf32>
}
