// RUN: pydps script -o %t.library
// RUN: %mlir-opt %s -o %t.after \
// RUN:   --transform-preload-library=transform-library-paths=%t.library --transform-interpreter
// RUN: pydps check %s %t.after

// One-Shot's analysis would compute in a view whose elements are all one.
func.func @main(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %e = math.exp %a : tensor<4xf32>
  %s = tensor.extract_slice %e[0] [4] [0] : tensor<4xf32> to tensor<4xf32>
  %r = linalg.add ins(%s, %b : tensor<4xf32>, tensor<4xf32>) outs(%s : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}
