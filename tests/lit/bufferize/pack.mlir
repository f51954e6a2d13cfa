// RUN: pydps-opt %s -o %t
// RUN: %within-bounds %s %t
// RUN: pydps check %s %t

// A data-tiled matmul: pack both operands, mmt4d, unpack. The user needs memrefs all the way.
// expect: allocs<=3 copies<=0
func.func @main(%a: tensor<8x8xf32>, %b: tensor<8x8xf32>) -> tensor<8x8xf32> {
  %z = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<2x2x4x4xf32>
  %pa = linalg.pack %a inner_dims_pos = [0, 1] inner_tiles = [4, 4] into %e : tensor<8x8xf32> -> tensor<2x2x4x4xf32>
  %pb = linalg.pack %b outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [4, 4] into %e : tensor<8x8xf32> -> tensor<2x2x4x4xf32>
  %f = linalg.fill ins(%z : f32) outs(%e : tensor<2x2x4x4xf32>) -> tensor<2x2x4x4xf32>
  %m = linalg.mmt4d ins(%pa, %pb : tensor<2x2x4x4xf32>, tensor<2x2x4x4xf32>) outs(%f : tensor<2x2x4x4xf32>) -> tensor<2x2x4x4xf32>
  %o = tensor.empty() : tensor<8x8xf32>
  %r = linalg.unpack %m inner_dims_pos = [0, 1] inner_tiles = [4, 4] into %o : tensor<2x2x4x4xf32> -> tensor<8x8xf32>
  return %r : tensor<8x8xf32>
}
