// RUN: pydps-opt %s -o %t
// RUN: %within-bounds %s %t
// RUN: pydps check %s %t

// A recurrent TOSA model keeps its hidden state in a variable.
// expect: allocs<=0 copies<=2
tosa.variable @h = dense<0.5> : tensor<4xf32>
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %h = tosa.variable_read @h : tensor<4xf32>
  %s = tosa.add %h, %x : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %t = tosa.tanh %s : (tensor<4xf32>) -> tensor<4xf32>
  tosa.variable_write @h, %t : tensor<4xf32>
  return %t : tensor<4xf32>
}
