// RUN: pydps-opt %s -o %t
// RUN: pydps check %s %t

// >>> concat_empty_last([], [1, 2])
// [1.0, 2.0]
func.func @concat_empty_last(%a: tensor<0xf32>, %b: tensor<2xf32>) -> tensor<2xf32> {
  %r = tensor.concat dim(0) %b, %a : (tensor<2xf32>, tensor<0xf32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// >>> pad_empty([], 5.0)
// [5.0, 5.0, 5.0, 5.0]
func.func @pad_empty(%a: tensor<0xf32>, %x: f32) -> tensor<4xf32> {
  %r = tensor.pad %a low[4] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<0xf32> to tensor<4xf32>
  return %r : tensor<4xf32>
}

// >>> pad_empty_with_indices([])
// [0.0, 1.0, 2.0]
func.func @pad_empty_with_indices(%a: tensor<0xf32>) -> tensor<3xf32> {
  %r = tensor.pad %a low[3] high[0] {
  ^bb0(%i: index):
    %n = arith.index_cast %i : index to i32
    %x = arith.sitofp %n : i32 to f32
    tensor.yield %x : f32
  } : tensor<0xf32> to tensor<3xf32>
  return %r : tensor<3xf32>
}
