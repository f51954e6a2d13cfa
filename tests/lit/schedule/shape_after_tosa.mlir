// TOSA's shape inference would change the operands of the addition and the insert, and not their results.

// RUN: pydps-opt %s --shape 0=3x4 | FileCheck %s --implicit-check-not=?
// RUN: pydps check %s --shape 0=3x4
// CHECK: @main(%arg0: memref<3x4xf32>, %arg1: memref<4xf32>, %arg2: memref<3x4xf32>
!t = tensor<?x4xf32>
func.func @main(%x: !t, %row: tensor<4xf32>) -> (!t, !t) {
  %y = tosa.abs %x : (!t) -> !t
  %twice = arith.addf %y, %y : !t
  %z = tosa.abs %twice : (!t) -> !t
  %is_less = arith.cmpf olt, %z, %x : !t
  %sum = arith.select %is_less, %z, %y : tensor<?x4xi1>, !t
  %changed = tensor.insert_slice %row into %y[0, 0] [1, 4] [1, 1] : tensor<4xf32> into !t
  return %sum, %changed : !t, !t
}
