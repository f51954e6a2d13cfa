// A tile of one sample has two axes of size 1 here. The last must still be the one that goes.

// RUN: pydps-opt %s --minimize-memory --emit=schedule -o %t.script
// RUN: %mlir-opt %s --transform-preload-library=transform-library-paths=%t.script --transform-interpreter -o %t.stock
// RUN: FileCheck %s < %t.stock
// RUN: pydps check %s %t.stock
// RUN: pydps check %s --minimize-memory
// RUN: pydps check %s --memory-budget 200

#all = affine_map<(n, c, h, w, k) -> (n, c, h, w, k)>
#image = affine_map<(n, c, h, w, k) -> (n, c, h, w)>
#row = affine_map<(n, c, h, w, k) -> (k)>
#sample = affine_map<(n, c, h, w, k) -> (n)>

// CHECK: scf.for
// CHECK: tensor.extract_slice %arg0[{{.*}}, 2] [{{.*}}, 1] [1, 1, 1, 1] : {{.*}} to tensor<{{[0-9]x[0-9]x[0-9]}}x1xf32>
func.func @main(%x: tensor<4x7x7x7xf32>, %gains: tensor<2xf32>) -> tensor<4xf32> {
  %zero = arith.constant 0.0 : f32
  %plane = tensor.extract_slice %x[0, 0, 0, 2] [4, 3, 7, 1] [1, 1, 1, 1] : tensor<4x7x7x7xf32> to tensor<4x3x7xf32>
  %image = tensor.expand_shape %plane [[0, 1], [2], [3]] output_shape [4, 1, 3, 7] : tensor<4x3x7xf32> into tensor<4x1x3x7xf32>
  %wide = tensor.empty() : tensor<4x1x3x7x2xf32>
  %scaled = linalg.generic {indexing_maps = [#image, #row, #all], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]}
      ins(%image, %gains : tensor<4x1x3x7xf32>, tensor<2xf32>) outs(%wide : tensor<4x1x3x7x2xf32>) {
  ^bb0(%pixel: f32, %gain: f32, %_: f32):
    %product = arith.mulf %pixel, %gain : f32
    linalg.yield %product : f32
  } -> tensor<4x1x3x7x2xf32>
  %small = tensor.empty() : tensor<4xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%small : tensor<4xf32>) -> tensor<4xf32>
  %r = linalg.generic {indexing_maps = [#all, #sample], iterator_types = ["parallel", "reduction", "reduction", "reduction", "reduction"]}
      ins(%scaled : tensor<4x1x3x7x2xf32>) outs(%zeros : tensor<4xf32>) {
  ^bb0(%term: f32, %before: f32):
    %sum = arith.addf %before, %term : f32
    linalg.yield %sum : f32
  } -> tensor<4xf32>
  return %r : tensor<4xf32>
}
