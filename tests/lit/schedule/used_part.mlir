// RUN: pydps-opt %s --minimize-memory --explain -o %t 2>&1 | FileCheck %s --check-prefix=WHY
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t --minimize-memory
// RUN: pydps-opt %t --minimize-memory | diff %t -

// Only the last step of this causal network is used, and that depends on 15 of the 128 rows.
// WHY: remark: of 12 ops in lines {{.*}}, only the part that is used is computed
// WHY: remark: the schedule takes the workspace from 8.4 KiB to
// CHECK: memref<{{[0-9][0-9][0-9]}}xi8> {pydps.workspace}
func.func @main(%x0: tensor<1x128x8xf32>, %w: tensor<3x8x8xf32>) -> tensor<8xf32> {
  %z = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<1x128x8xf32>
  %p0 = tensor.pad %x0 low[0, 2, 0] high[0, 0, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %z : f32
  } : tensor<1x128x8xf32> to tensor<1x130x8xf32>
  %f0 = linalg.fill ins(%z : f32) outs(%e : tensor<1x128x8xf32>) -> tensor<1x128x8xf32>
  %c0 = linalg.conv_1d_nwc_wcf {dilations = dense<1> : vector<1xi64>, strides = dense<1> : vector<1xi64>} ins(%p0, %w : tensor<1x130x8xf32>, tensor<3x8x8xf32>) outs(%f0 : tensor<1x128x8xf32>) -> tensor<1x128x8xf32>
  %x1 = linalg.add ins(%c0, %x0 : tensor<1x128x8xf32>, tensor<1x128x8xf32>) outs(%e : tensor<1x128x8xf32>) -> tensor<1x128x8xf32>
  %p1 = tensor.pad %x1 low[0, 4, 0] high[0, 0, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %z : f32
  } : tensor<1x128x8xf32> to tensor<1x132x8xf32>
  %f1 = linalg.fill ins(%z : f32) outs(%e : tensor<1x128x8xf32>) -> tensor<1x128x8xf32>
  %c1 = linalg.conv_1d_nwc_wcf {dilations = dense<2> : vector<1xi64>, strides = dense<1> : vector<1xi64>} ins(%p1, %w : tensor<1x132x8xf32>, tensor<3x8x8xf32>) outs(%f1 : tensor<1x128x8xf32>) -> tensor<1x128x8xf32>
  %x2 = linalg.add ins(%c1, %x1 : tensor<1x128x8xf32>, tensor<1x128x8xf32>) outs(%e : tensor<1x128x8xf32>) -> tensor<1x128x8xf32>
  %p2 = tensor.pad %x2 low[0, 8, 0] high[0, 0, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %z : f32
  } : tensor<1x128x8xf32> to tensor<1x136x8xf32>
  %f2 = linalg.fill ins(%z : f32) outs(%e : tensor<1x128x8xf32>) -> tensor<1x128x8xf32>
  %c2 = linalg.conv_1d_nwc_wcf {dilations = dense<4> : vector<1xi64>, strides = dense<1> : vector<1xi64>} ins(%p2, %w : tensor<1x136x8xf32>, tensor<3x8x8xf32>) outs(%f2 : tensor<1x128x8xf32>) -> tensor<1x128x8xf32>
  %x3 = linalg.add ins(%c2, %x2 : tensor<1x128x8xf32>, tensor<1x128x8xf32>) outs(%e : tensor<1x128x8xf32>) -> tensor<1x128x8xf32>
  %last = tensor.extract_slice %x3[0, 127, 0] [1, 1, 8] [1, 1, 1] : tensor<1x128x8xf32> to tensor<8xf32>
  return %last : tensor<8xf32>
}
