// RUN: pydps-opt %examples/dot_tensors.mlir -o %t
// RUN: FileCheck %s --input-file=%t --check-prefixes=CHECK,PLAIN,NEW
// RUN: pydps check %examples/dot_tensors.mlir %t
// RUN: pydps-opt %examples/dot_destination.mlir -o %t
// RUN: FileCheck %s --input-file=%t --check-prefixes=CHECK,PLAIN,REUSED
// RUN: pydps check %examples/dot_destination.mlir %t
// RUN: pydps-opt %examples/dot_returns_alloc.mlir -o %t
// RUN: FileCheck %s --input-file=%t --check-prefixes=CHECK,STRIDED,NEW
// RUN: pydps check %examples/dot_returns_alloc.mlir %t
// RUN: pydps-opt %examples/dot_out_param.mlir -o %t
// RUN: FileCheck %s --input-file=%t --check-prefixes=CHECK,STRIDED,GIVEN
// RUN: pydps check %examples/dot_out_param.mlir %t

// CHECK-LABEL: func.func @dot(
// PLAIN-SAME: %arg0: memref<8xf32>, %arg1: memref<8xf32>,
// STRIDED-SAME: %arg0: memref<8xf32, strided<[?], offset: ?>>, %arg1: memref<8xf32, strided<[?], offset: ?>>,
// NEW-SAME: %arg2: memref<f32> {pydps.result = 0 : i64}) {
// REUSED-SAME: %arg2: memref<f32> {pydps.returned = [0]}) {
// GIVEN-SAME: %arg2: memref<f32>) {
// CHECK-NEXT: %[[ZERO:.*]] = arith.constant 0.0
// CHECK-NEXT: linalg.fill ins(%[[ZERO]] : f32) outs(%arg2 : memref<f32>)
// CHECK-NEXT: linalg.dot ins(%arg0, %arg1 : {{.*}}) outs(%arg2 : memref<f32>)
// CHECK-NEXT: return{{$}}
