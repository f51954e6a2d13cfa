// RUN: %run-passes %s --pass='record tensors left' | FileCheck %s

// It only tells the journal.
// CHECK: arith.addf {{.*}} : tensor<4xf32>
func.func @f(%a: tensor<4xf32>) -> tensor<4xf32> {
  %r = arith.addf %a, %a : tensor<4xf32>
  return %r : tensor<4xf32>
}
