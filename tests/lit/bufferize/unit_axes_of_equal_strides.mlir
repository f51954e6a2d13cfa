// Each slice drops one axis of size 1 and keeps an earlier one. If the two have equal or dynamic
// strides, MLIR takes the subview to drop the earlier.

// RUN: pydps-opt %s --fold-views -o %t
// RUN: FileCheck %s < %t
// RUN: pydps check %s %t

// CHECK-LABEL: func.func @dynamic
// CHECK: memref.subview {{.*}} to memref<?x1x?x1x?xf32,
func.func @dynamic(%x: tensor<?x?x?x?x?xf32>) -> tensor<?x1x?x?xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %n = tensor.dim %x, %c0 : tensor<?x?x?x?x?xf32>
  %m = tensor.dim %x, %c2 : tensor<?x?x?x?x?xf32>
  %k = tensor.dim %x, %c4 : tensor<?x?x?x?x?xf32>
  %part = tensor.extract_slice %x[0, 0, 0, 0, 0] [%n, 1, %m, 1, %k] [1, 1, 1, 1, 1] : tensor<?x?x?x?x?xf32> to tensor<?x1x?x?xf32>
  return %part : tensor<?x1x?x?xf32>
}

// A transposed view would have the strides [12, 1, 1, 3, 1], so the transpose stays.
// CHECK-LABEL: func.func @retyped
// CHECK: linalg.transpose
func.func @retyped(%x: memref<3x4x3x1x1xf32>, %y: memref<3x1x3x4xf32>) {
  %turned = memref.alloc() : memref<3x1x3x4x1xf32>
  linalg.transpose ins(%x : memref<3x4x3x1x1xf32>) outs(%turned : memref<3x1x3x4x1xf32>) permutation = [0, 3, 2, 1, 4]
  %part = memref.subview %turned[0, 0, 0, 0, 0] [3, 1, 3, 4, 1] [1, 1, 1, 1, 1]
      : memref<3x1x3x4x1xf32> to memref<3x1x3x4xf32, strided<[12, 12, 4, 1]>>
  linalg.exp ins(%part : memref<3x1x3x4xf32, strided<[12, 12, 4, 1]>>) outs(%y : memref<3x1x3x4xf32>)
  memref.dealloc %turned : memref<3x1x3x4x1xf32>
  return
}
