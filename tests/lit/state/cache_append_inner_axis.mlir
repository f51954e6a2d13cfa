// RUN: pydps-opt %s --donate 0:0 -o %t
// RUN: %within-bounds %s %t
// RUN: pydps check %s %t --donate 0:0

// A cache with heads, which grows along an inner axis.
// flags: --donate 0:0
// expect: allocs<=0 copies<=1
func.func @main(%cache: tensor<1x2x8x4xf32>, %row: tensor<1x2x1x4xf32>, %p: i32) -> (tensor<1x2x8x4xf32>, tensor<1x2x4xf32>) {
  %n = arith.index_cast %p : i32 to index
  %z = arith.constant 0.0 : f32
  %past = tensor.extract_slice %cache[0, 0, 0, 0] [1, 2, %n, 4] [1, 1, 1, 1] : tensor<1x2x8x4xf32> to tensor<1x2x?x4xf32>
  %all = tensor.concat dim(2) %past, %row : (tensor<1x2x?x4xf32>, tensor<1x2x1x4xf32>) -> tensor<1x2x?x4xf32>
  %c2 = arith.constant 2 : index
  %m = tensor.dim %all, %c2 : tensor<1x2x?x4xf32>
  %new = tensor.insert_slice %all into %cache[0, 0, 0, 0] [1, 2, %m, 4] [1, 1, 1, 1] : tensor<1x2x?x4xf32> into tensor<1x2x8x4xf32>
  %e = tensor.empty() : tensor<1x2x4xf32>
  %f = linalg.fill ins(%z : f32) outs(%e : tensor<1x2x4xf32>) -> tensor<1x2x4xf32>
  %s = linalg.reduce { arith.addf } ins(%all : tensor<1x2x?x4xf32>) outs(%f : tensor<1x2x4xf32>) dimensions = [2]
  return %new, %s : tensor<1x2x8x4xf32>, tensor<1x2x4xf32>
}
