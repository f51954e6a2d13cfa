// RUN: pydps script -o %t.library
// RUN: %mlir-opt %s -o %t.after \
// RUN:   --transform-preload-library=transform-library-paths=%t.library --transform-interpreter
// RUN: pydps check %s %t.after

// The stride switches the analysis off, and One-Shot would then store into the tensors' own buffers.
func.func @main(%a: tensor<4xf32>, %x: f32) -> (f32, f32) {
  %i = arith.constant 1 : index
  %s = tensor.extract_slice %a[0] [2] [2] : tensor<4xf32> to tensor<2xf32>
  %e = math.exp %s : tensor<2xf32>
  %of_result = bufferization.to_buffer %e : tensor<2xf32> to memref<2xf32>
  %of_argument = bufferization.to_buffer %a : tensor<4xf32> to memref<4xf32>
  memref.store %x, %of_result[%i] : memref<2xf32>
  memref.store %x, %of_argument[%i] : memref<4xf32>
  %first = tensor.extract %e[%i] : tensor<2xf32>
  %second = tensor.extract %a[%i] : tensor<4xf32>
  return %first, %second : f32, f32
}
