// RUN: %run-passes %s --pass='unmask writes' | FileCheck %s

// The mask becomes an operand of the write.
// CHECK-NOT: vector.mask
// CHECK: vector.transfer_write %arg1, %arg0[%arg3], %arg2
!t = tensor<4xf32>
func.func @f(%a: !t, %v: vector<4xf32>, %mask: vector<4xi1>, %i: index) -> !t {
  %r = vector.mask %mask { vector.transfer_write %v, %a[%i] : vector<4xf32>, !t } : vector<4xi1> -> !t
  return %r : !t
}
