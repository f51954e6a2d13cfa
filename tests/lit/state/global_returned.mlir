// RUN: pydps-opt %s -o %t
// RUN: %within-bounds %s %t
// RUN: pydps check %s %t

// A stateful model bumps one cell of a global and returns the new state.
// expect: allocs<=0 copies<=1
ml_program.global private mutable @hist(dense<1.5> : tensor<3x5xf32>) : tensor<3x5xf32>
func.func @main(%i: index, %v: f32) -> tensor<3x5xf32> {
  %s = ml_program.global_load @hist : tensor<3x5xf32>
  %old = tensor.extract %s[%i, %i] : tensor<3x5xf32>
  %new = arith.mulf %old, %v : f32
  %u = tensor.insert %new into %s[%i, %i] : tensor<3x5xf32>
  ml_program.global_store @hist = %u : tensor<3x5xf32>
  return %u : tensor<3x5xf32>
}
