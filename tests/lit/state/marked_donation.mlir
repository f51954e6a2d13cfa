// RUN: pydps-opt %s --donate=marked -o %t
// RUN: %within-bounds %s %t
// RUN: pydps check %s %t --donate=marked

// The front end already marked the state as donated to result 0; only the new row should be copied.
// expect: allocs<=0 copies<=1
// flags: --donate=marked
func.func @main(%s: tensor<6x4xf32> {tf.aliasing_output = 0 : i32}, %row: tensor<4xf32>, %i: index) -> tensor<6x4xf32> {
  %r = tensor.insert_slice %row into %s[%i, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<6x4xf32>
  return %r : tensor<6x4xf32>
}
