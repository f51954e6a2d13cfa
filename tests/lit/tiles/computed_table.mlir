// RUN: pydps-opt %s | FileCheck %s

// A loop that computes its elements is no fill, so it is not repeated for each user.
// CHECK: math.sin
// CHECK-NOT: math.sin
func.func @main(%arg0: tensor<8xf32>) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %cst = arith.constant 1.000000e+00 : f32
  %0 = tensor.empty() : tensor<8xf32>
  %1 = scf.for %arg1 = %c0 to %c8 step %c1 iter_args(%arg2 = %0) -> (tensor<8xf32>) {
    %4 = arith.index_cast %arg1 : index to i32
    %5 = arith.sitofp %4 : i32 to f32
    %6 = scf.for %arg3 = %c0 to %c8 step %c1 iter_args(%arg4 = %5) -> (f32) {
      %7 = math.sin %arg4 : f32
      scf.yield %7 : f32
    }
    %inserted = tensor.insert %6 into %arg2[%arg1] : tensor<8xf32>
    scf.yield %inserted : tensor<8xf32>
  }
  %2 = scf.for %arg1 = %c0 to %c8 step %c1 iter_args(%arg2 = %arg0) -> (tensor<8xf32>) {
    %inserted = tensor.insert %cst into %1[%arg1] : tensor<8xf32>
    %4 = arith.addf %inserted, %arg2 : tensor<8xf32>
    scf.yield %4 : tensor<8xf32>
  }
  %3 = arith.mulf %2, %1 : tensor<8xf32>
  return %3 : tensor<8xf32>
}
