// RUN: pydps-opt %examples/openvino_kernel.mlir -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %examples/openvino_kernel.mlir %t

// CHECK-LABEL: func.func @kernel(
// CHECK-SAME: %arg0: memref<?x?xf32>, %arg1: memref<?x?xf32>, %arg2: memref<?x?xf32>) {
// CHECK-NEXT: linalg.mul ins(%arg0, %arg1 : {{.*}}) outs(%arg2 : memref<?x?xf32>)
// CHECK-NEXT: return{{$}}
