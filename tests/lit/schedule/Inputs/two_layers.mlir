func.func @main(%x: tensor<32x16xf32>, %up: tensor<16x64xf32>, %down: tensor<64x16xf32>) -> tensor<32x16xf32> {
  %zero = arith.constant 0.0 : f32
  %wide = tensor.empty() : tensor<32x64xf32>
  %start = linalg.fill ins(%zero : f32) outs(%wide : tensor<32x64xf32>) -> tensor<32x64xf32>
  %hidden = linalg.matmul ins(%x, %up : tensor<32x16xf32>, tensor<16x64xf32>) outs(%start : tensor<32x64xf32>) -> tensor<32x64xf32>
  %active = linalg.tanh ins(%hidden : tensor<32x64xf32>) outs(%wide : tensor<32x64xf32>) -> tensor<32x64xf32>
  %narrow = tensor.empty() : tensor<32x16xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%narrow : tensor<32x16xf32>) -> tensor<32x16xf32>
  %y = linalg.matmul ins(%active, %down : tensor<32x64xf32>, tensor<64x16xf32>) outs(%zeros : tensor<32x16xf32>) -> tensor<32x16xf32>
  return %y : tensor<32x16xf32>
}
