// RUN: pydps-opt %s -o %t
// RUN: %within-bounds %s %t
// RUN: pydps check %s %t

// The shared output starts as the input, of which only the shape matters.
// expect: allocs<=0 copies<=0
func.func @main(%x: tensor<16x4xf32>) -> tensor<16x4xf32> {
 %r = scf.forall (%i) = (0) to (16) step (4) shared_outs(%o = %x) -> tensor<16x4xf32> {
  %a = tensor.extract_slice %x[%i, 0] [4, 4] [1, 1] : tensor<16x4xf32> to tensor<4x4xf32>
  %b = tensor.extract_slice %o[%i, 0] [4, 4] [1, 1] : tensor<16x4xf32> to tensor<4x4xf32>
  %s = linalg.exp ins(%a : tensor<4x4xf32>) outs(%b : tensor<4x4xf32>) -> tensor<4x4xf32>
  scf.forall.in_parallel { tensor.parallel_insert_slice %s into %o[%i, 0] [4, 4] [1, 1] : tensor<4x4xf32> into tensor<16x4xf32> }
 }
 return %r : tensor<16x4xf32>
}
