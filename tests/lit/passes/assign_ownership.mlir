// RUN: %run-passes %s --pass='assign ownership' | FileCheck %s

// Each tensor argument gets a role, and a result may get an argument.
// CHECK: %arg0: tensor<4xf32> {pydps.tmp.read_only}
// CHECK-SAME: %arg1: tensor<4xf32> {pydps.tmp.destination}
// CHECK-SAME: %arg2: tensor<4xf32> {bufferization.writable = true, pydps.tmp.scratch}
// CHECK-SAME: {pydps.tmp.donated = 1 : i64}
// CHECK-SAME: {pydps.tmp.passed_through = 0 : i64}
!t = tensor<4xf32>
func.func @f(%a: !t, %out: !t, %spare: !t {bufferization.writable = true}) -> (!t, !t) {
  %sum = linalg.add ins(%a, %spare : !t, !t) outs(%out : !t) -> !t
  return %sum, %a : !t, !t
}
