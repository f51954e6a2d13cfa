// MLIR would move offset 24 of this flattening to [0, 3, 0], whatever the dynamic size is.

// RUN: pydps check %s --minimize-memory --dim 2

func.func @main(%x: tensor<64x4x8x8xf32>, %like: tensor<?xf32>) -> tensor<64xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %n = tensor.dim %like, %c0 : tensor<?xf32>
  %rows = tensor.extract_slice %x[0, 0, 0, 0] [64, 4, %n, 8] [1, 1, 1, 1] : tensor<64x4x8x8xf32> to tensor<64x4x?x8xf32>
  %flat = tensor.collapse_shape %rows [[0], [1, 2, 3]] : tensor<64x4x?x8xf32> into tensor<64x?xf32>
  %part = tensor.extract_slice %flat[0, 24] [64, 4] [1, 1] : tensor<64x?xf32> to tensor<64x4xf32>
  %room = tensor.empty() : tensor<64x4x512xf32>
  %wide = linalg.broadcast ins(%part : tensor<64x4xf32>) outs(%room : tensor<64x4x512xf32>) dimensions = [2]
  %empty = tensor.empty() : tensor<64xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<64xf32>) -> tensor<64xf32>
  %r = linalg.reduce { arith.addf } ins(%wide : tensor<64x4x512xf32>) outs(%zeros : tensor<64xf32>) dimensions = [1, 2]
  return %r : tensor<64xf32>
}
