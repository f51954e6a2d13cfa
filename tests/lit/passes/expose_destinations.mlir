// RUN: %run-passes %s --pass='expose destinations' --emit=tensor | FileCheck %s

// A concat becomes inserts into a destination.
// CHECK: tensor.empty() : tensor<8xf32>
// CHECK-COUNT-2: tensor.insert_slice
!t = tensor<4xf32>
func.func @f(%a: !t, %b: !t) -> tensor<8xf32> {
  %both = tensor.concat dim(0) %a, %b : (!t, !t) -> tensor<8xf32>
  return %both : tensor<8xf32>
}
