// RUN: pydps-opt %s -o %t

// >>> f([1, 2, 3, 4])
// 2.0
func.func private @g(%u: tensor<*xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %t = tensor.cast %u : tensor<*xf32> to tensor<4xf32>
  %v = tensor.extract %t[%c1] : tensor<4xf32>
  return %v : f32
}
func.func @f(%a: tensor<4xf32>) -> (f32) {
  %s = bufferization.alloc_tensor() {memory_space = 1 : i64} : tensor<4xf32>
  %w = linalg.copy ins(%a : tensor<4xf32>) outs(%s : tensor<4xf32>) -> tensor<4xf32>
  %u = tensor.cast %w : tensor<4xf32> to tensor<*xf32>
  %r = call @g(%u) : (tensor<*xf32>) -> f32
  return %r : f32
}
