// RUN: pydps-opt %examples/add_tosa.mlir -o %t
// RUN: FileCheck %s --input-file=%t --check-prefixes=CHECK,NEW
// RUN: pydps check %examples/add_tosa.mlir %t
// RUN: pydps-opt %examples/add_tensors.mlir -o %t
// RUN: FileCheck %s --input-file=%t --check-prefixes=CHECK,NEW
// RUN: pydps check %examples/add_tensors.mlir %t
// RUN: pydps-opt %examples/add_returns_alloc.mlir -o %t
// RUN: FileCheck %s --input-file=%t --check-prefixes=CHECK,NEW
// RUN: pydps check %examples/add_returns_alloc.mlir %t
// RUN: pydps-opt %examples/add_out_param.mlir -o %t
// RUN: FileCheck %s --input-file=%t --check-prefixes=CHECK,GIVEN
// RUN: pydps check %examples/add_out_param.mlir %t

// At whichever stage the add enters, only the add is left.
// CHECK-LABEL: func.func @add(
// CHECK-SAME: %arg0: memref<2x3xbf16>, %arg1: memref<2x3xbf16>,
// NEW-SAME: %arg2: memref<2x3xbf16> {pydps.result = 0 : i64}) {
// GIVEN-SAME: %arg2: memref<2x3xbf16>) {
// CHECK-NEXT: linalg.generic {{.*}} ins(%arg0, %arg1 : {{.*}}) outs(%arg2 : memref<2x3xbf16>)
// CHECK-NEXT: ^bb0
// CHECK-NEXT: arith.addf
// CHECK-NEXT: linalg.yield
// CHECK-NEXT: }
// CHECK-NEXT: return{{$}}
