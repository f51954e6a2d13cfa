// RUN: pydps-opt %s --minimize-memory --explain -o %t 2>&1 | FileCheck %s --check-prefix=WHY
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t --minimize-memory
// RUN: pydps-opt %t --minimize-memory | diff %t -

// Each tile of the second convolution needs a row more on either side of the first, which is
// computed again. Only tiles are padded, and the last is shorter. The two ops start from one fill.
// WHY: remark: linalg.conv_1d_nwc_wcf at line {{.*}} of 61 along axis 1 at a time, {{.*}} that repeats
// WHY: remark: the schedule takes the workspace from 4.0 KiB to 576 B, for about 18% more arithmetic
// CHECK: memref<{{[0-9][0-9][0-9]}}xi8> {pydps.workspace}
!rows = tensor<1x61x8xf32>
!padded = tensor<1x63x8xf32>
!kernel = tensor<3x8x8xf32>
func.func @main(%x: !rows, %w: !kernel) -> !rows {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !rows
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !rows) -> !rows
  %first_padded = tensor.pad %x low[0, 1, 0] high[0, 1, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %zero : f32
  } : !rows to !padded
  %first = linalg.conv_1d_nwc_wcf ins(%first_padded, %w : !padded, !kernel) outs(%zeros : !rows) -> !rows
  %second_padded = tensor.pad %first low[0, 1, 0] high[0, 1, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %zero : f32
  } : !rows to !padded
  %second = linalg.conv_1d_nwc_wcf ins(%second_padded, %w : !padded, !kernel) outs(%zeros : !rows) -> !rows
  return %second : !rows
}
