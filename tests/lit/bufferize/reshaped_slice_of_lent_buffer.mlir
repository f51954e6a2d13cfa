// RUN: not pydps-opt %s 2>&1 | FileCheck %s

// The collapse would be a copy, which would get the write.
// CHECK: error: this updates a reshaped slice of a writable buffer
func.func @f(%m: memref<4x4xf32>, %a: tensor<4xf32>) {
  %t = bufferization.to_tensor %m restrict writable : memref<4x4xf32> to tensor<4x4xf32>
  %s = tensor.extract_slice %t[1,1][2,2][1,1] : tensor<4x4xf32> to tensor<2x2xf32>
  %d = tensor.collapse_shape %s [[0,1]] : tensor<2x2xf32> into tensor<4xf32>
  %r = bufferization.materialize_in_destination %a in %d : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}
