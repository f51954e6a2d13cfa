// RUN: pydps-opt %examples/several_results.mlir -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %examples/several_results.mlir %t

// CHECK-LABEL: func.func @several(
// CHECK-SAME: %arg3: i32, %arg4: memref<4xf32> {pydps.result = 0 : i64}, %arg5: memref<4xf32> {pydps.result = 2 : i64}) -> (f32, i32) {
// CHECK-NEXT: linalg.add ins(%arg0, %arg1 : {{.*}}) outs(%arg4 : memref<4xf32>)
// CHECK-NEXT: linalg.mul ins(%arg0, %arg1 : {{.*}}) outs(%arg5 : memref<4xf32>)
// CHECK-NEXT: %[[SQUARE:.*]] = arith.mulf %arg2, %arg2
// CHECK-NEXT: return %[[SQUARE]], %arg3 : f32, i32
