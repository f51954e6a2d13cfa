// The view goes through a strided memref of rank 0, which MLIR does not take for a plain one.

// RUN: pydps-opt %s --fold-views -o %t
// RUN: FileCheck %s --implicit-check-not=memref.alloc < %t
// RUN: pydps check %s %t

// CHECK: memref.expand_shape {{.*}} : memref<f32, strided<[]>> into
func.func @main(%x: tensor<1x1x1xf32>) -> tensor<1x1x1x2xf32> {
  %one = tensor.extract_slice %x[0, 0, 0] [1, 1, 1] [1, 1, 3] : tensor<1x1x1xf32> to tensor<1x1x1xf32>
  %empty = tensor.empty() : tensor<1x1x1x2xf32>
  %both = linalg.broadcast ins(%one : tensor<1x1x1xf32>) outs(%empty : tensor<1x1x1x2xf32>) dimensions = [3]
  %room = tensor.empty() : tensor<1x1x1x2xf32>
  %r = linalg.add ins(%both, %both : tensor<1x1x1x2xf32>, tensor<1x1x1x2xf32>) outs(%room : tensor<1x1x1x2xf32>) -> tensor<1x1x1x2xf32>
  return %r : tensor<1x1x1x2xf32>
}
