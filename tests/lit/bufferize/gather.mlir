// RUN: pydps-opt %s -o %t
// RUN: %within-bounds %s %t
// RUN: pydps check %s %t

// An embedding lookup written with tensor.gather must end up on memrefs.
// expect: allocs<=0 copies<=0
func.func @main(%t: tensor<5x4xf32>, %ids: tensor<3x1xindex>) -> tensor<3x4xf32> {
  %r = tensor.gather %t[%ids] gather_dims([0]) : (tensor<5x4xf32>, tensor<3x1xindex>) -> tensor<3x4xf32>
  return %r : tensor<3x4xf32>
}
