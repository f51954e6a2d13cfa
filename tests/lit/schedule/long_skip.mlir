// RUN: pydps-opt %s --minimize-memory --explain -o %t 2>&1 | FileCheck %s --check-prefix=WHY
// RUN: pydps check %s %t --minimize-memory
// RUN: pydps-opt %t --minimize-memory | diff %t -

// The last loop computes the cheap skip again. It leaves out the later ops of the way round, whose halo is too wide.
// WHY: remark: the schedule takes the workspace from 36.0 KiB to 10.0 KiB
!in = tensor<1x128x1xf32>
!wide = tensor<1x128x32xf32>
!narrow = tensor<1x128x8xf32>
!padded = tensor<1x192x8xf32>
func.func @main(%x: !in, %w0: tensor<1x1x32xf32>, %w1: tensor<1x32x32xf32>, %w2: tensor<1x32x8xf32>,
                %w3: tensor<65x8x8xf32>, %w4: tensor<1x8x32xf32>, %w5: tensor<1x32x1xf32>) -> !in {
  %zero = arith.constant 0.0 : f32
  %wide_empty = tensor.empty() : !wide
  %wide = linalg.fill ins(%zero : f32) outs(%wide_empty : !wide) -> !wide
  %narrow_empty = tensor.empty() : !narrow
  %narrow = linalg.fill ins(%zero : f32) outs(%narrow_empty : !narrow) -> !narrow
  %last_empty = tensor.empty() : !in
  %last = linalg.fill ins(%zero : f32) outs(%last_empty : !in) -> !in
  %stem = linalg.conv_1d_nwc_wcf ins(%x, %w0 : !in, tensor<1x1x32xf32>) outs(%wide : !wide) -> !wide
  %skip = linalg.conv_1d_nwc_wcf ins(%stem, %w1 : !wide, tensor<1x32x32xf32>) outs(%wide : !wide) -> !wide
  %down = linalg.conv_1d_nwc_wcf ins(%skip, %w2 : !wide, tensor<1x32x8xf32>) outs(%narrow : !narrow) -> !narrow
  %padded1 = tensor.pad %down low[0, 32, 0] high[0, 32, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %zero : f32
  } : !narrow to !padded
  %mixed1 = linalg.conv_1d_nwc_wcf ins(%padded1, %w3 : !padded, tensor<65x8x8xf32>) outs(%narrow : !narrow) -> !narrow
  %padded2 = tensor.pad %mixed1 low[0, 32, 0] high[0, 32, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %zero : f32
  } : !narrow to !padded
  %mixed2 = linalg.conv_1d_nwc_wcf ins(%padded2, %w3 : !padded, tensor<65x8x8xf32>) outs(%narrow : !narrow) -> !narrow
  %up = linalg.conv_1d_nwc_wcf ins(%mixed2, %w4 : !narrow, tensor<1x8x32xf32>) outs(%wide : !wide) -> !wide
  %both = linalg.mul ins(%up, %skip : !wide, !wide) outs(%wide_empty : !wide) -> !wide
  %head = linalg.conv_1d_nwc_wcf ins(%both, %w5 : !wide, tensor<1x32x1xf32>) outs(%last : !in) -> !in
  return %head : !in
}
