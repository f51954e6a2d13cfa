// RUN: not pydps-opt %s 2>&1 | FileCheck %s

// One use of the tensor comes before the store and one after it, so it would have two values.
func.func @main(%x: f32) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %m = memref.alloc() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
  %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  %early = tensor.extract %t[%c0] : tensor<4xf32>
  %y = arith.addf %x, %x : f32
  // CHECK: wrapped_buffer_changes.mlir:[[@LINE+1]]:3: error:
  memref.store %y, %m[%c0] : memref<4xf32>
  %late = tensor.extract %t[%c0] : tensor<4xf32>
  return %early, %late : f32, f32
}
