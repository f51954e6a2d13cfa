// RUN: pydps-opt %s --fuse-elementwise -o %t
// RUN: pydps-opt %t --fuse-elementwise | diff %t -

// The pack stays on tensors, and a second run has nothing to fuse around it.
func.func @pack(%a: tensor<8xf32>) -> tensor<2x4xf32> {
  %e = tensor.empty() : tensor<2x4xf32>
  %r = linalg.pack %a inner_dims_pos = [0] inner_tiles = [4] into %e : tensor<8xf32> -> tensor<2x4xf32>
  return %r : tensor<2x4xf32>
}
