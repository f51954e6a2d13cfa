// RUN: pydps-opt %s --fuse-elementwise | FileCheck %s

// Fusion would fold the cast into the pack and keep the dynamic tile size, on which MLIR aborts.
// CHECK-LABEL: func.func @main(
// CHECK-NOT: tensor
func.func @main(%a: tensor<?xf32>, %tile: index) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %size = tensor.dim %a, %c0 : tensor<?xf32>
  %plain = tensor.empty(%size) : tensor<?xf32>
  %fixed = tensor.empty() : tensor<6x1xf32>
  %open = tensor.cast %fixed : tensor<6x1xf32> to tensor<?x?xf32>
  %packed = linalg.pack %a inner_dims_pos = [0] inner_tiles = [%tile] into %open : tensor<?xf32> -> tensor<?x?xf32>
  %r = linalg.unpack %packed inner_dims_pos = [0] inner_tiles = [%tile] into %plain : tensor<?x?xf32> -> tensor<?xf32>
  return %r : tensor<?xf32>
}
