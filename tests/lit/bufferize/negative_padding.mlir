// RUN: pydps-opt %s | FileCheck %s

// MLIR folds this pad to its source, so `pydps check` has no reference for it.
// CHECK: linalg.fill
// CHECK-NEXT: return
// The source starts where the result ends, so all of that is padding.
// >>> pad_past_the_source([1, 2, 3, 4], 9.0)
// [9.0, 9.0, 9.0, 9.0]
func.func @pad_past_the_source(%a: tensor<4xf32>, %x: f32) -> tensor<4xf32> {
  %p = tensor.pad %a low[4] high[-4] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<4xf32> to tensor<4xf32>
  return %p : tensor<4xf32>
}
