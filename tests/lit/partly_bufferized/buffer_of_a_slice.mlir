// RUN: pydps-opt %s --fuse-elementwise -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// The rows of the slice are apart, so it cannot be cast to the identity layout.
// CHECK-LABEL: func.func @buffer_of_a_slice(
// CHECK-NOT: memref.cast %subview
// CHECK: memref.copy
func.func @buffer_of_a_slice(%a: tensor<?x?xf32>, %n: index, %o: memref<2x2xf32>) {
  %s = tensor.extract_slice %a[0, 0] [2, %n] [1, 1] : tensor<?x?xf32> to tensor<2x?xf32>
  %m = bufferization.to_buffer %s read_only : tensor<2x?xf32> to memref<2x?xf32>
  %k = memref.collapse_shape %m [[0, 1]] : memref<2x?xf32> into memref<?xf32>
  %q = memref.collapse_shape %o [[0, 1]] : memref<2x2xf32> into memref<4xf32>
  memref.copy %k, %q : memref<?xf32> to memref<4xf32>
  return
}
