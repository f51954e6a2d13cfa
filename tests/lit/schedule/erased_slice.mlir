// RUN: pydps-opt %s --minimize-memory --emit=schedule -o %t.script
// RUN: FileCheck %s --input-file=%t.script
// RUN: pydps-opt %s --transform %t.script --workspace -o %t
// RUN: pydps check %s %t

// A pattern erases the slice, and the interpreter is not told. Its checks would follow a handle to it.
// CHECK-LABEL: transform.named_sequence @narrow(
// CHECK: = transform.sequence %module
// CHECK: transform.split_handle
// CHECK: transform.yield %op#
// CHECK-NOT: %op#
// CHECK: transform.include @narrow_insert_1
!whole = tensor<33x4x16xf32>
!part = tensor<33x1x16xf32>
func.func @main(%x: tensor<16x4x16xf32>) -> !part {
  %zero = arith.constant 0.0 : f32
  %e0 = tensor.empty() : tensor<16x4x16xf32>
  %squares = linalg.square ins(%x : tensor<16x4x16xf32>) outs(%e0 : tensor<16x4x16xf32>) -> tensor<16x4x16xf32>
  %e1 = tensor.empty() : !whole
  %zeros = linalg.fill ins(%zero : f32) outs(%e1 : !whole) -> !whole
  %spread = tensor.insert_slice %squares into %zeros[1, 0, 0] [16, 4, 16] [2, 1, 1] : tensor<16x4x16xf32> into !whole
  %column = tensor.extract_slice %spread[0, 2, 0] [33, 1, 16] [1, 1, 1] : !whole to !part
  %e2 = tensor.empty() : !part
  %result = linalg.tanh ins(%column : !part) outs(%e2 : !part) -> !part
  return %result : !part
}
