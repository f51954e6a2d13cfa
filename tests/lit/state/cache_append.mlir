// RUN: pydps-opt %s --donate 0:0 -o %t
// RUN: %within-bounds %s %t
// RUN: pydps check %s %t --donate 0:0

// A decode step appends a row to the used part of a cache, reads the longer part, and writes it back. Only the row should move.
// expect: allocs<=0 copies<=1
// flags: --donate 0:0
func.func @main(%cache: tensor<8x4xf32>, %row: tensor<1x4xf32>, %n: index) -> (tensor<8x4xf32>, tensor<4xf32>) {
  %c1 = arith.constant 1 : index
  %z = arith.constant 0.0 : f32
  %past = tensor.extract_slice %cache[0, 0] [%n, 4] [1, 1] : tensor<8x4xf32> to tensor<?x4xf32>
  %all = tensor.concat dim(0) %past, %row : (tensor<?x4xf32>, tensor<1x4xf32>) -> tensor<?x4xf32>
  %e = tensor.empty() : tensor<4xf32>
  %f = linalg.fill ins(%z : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %s = linalg.reduce { arith.addf } ins(%all : tensor<?x4xf32>) outs(%f : tensor<4xf32>) dimensions = [0]
  %m = arith.addi %n, %c1 : index
  %new = tensor.insert_slice %all into %cache[0, 0] [%m, 4] [1, 1] : tensor<?x4xf32> into tensor<8x4xf32>
  return %new, %s : tensor<8x4xf32>, tensor<4xf32>
}
