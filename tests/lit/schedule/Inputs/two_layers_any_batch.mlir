func.func @main(%x: tensor<?x16xf32>, %up: tensor<16x64xf32>, %down: tensor<64x16xf32>) -> tensor<?x16xf32> {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %batch = tensor.dim %x, %c0 : tensor<?x16xf32>
  %wide = tensor.empty(%batch) : tensor<?x64xf32>
  %start = linalg.fill ins(%zero : f32) outs(%wide : tensor<?x64xf32>) -> tensor<?x64xf32>
  %hidden = linalg.matmul ins(%x, %up : tensor<?x16xf32>, tensor<16x64xf32>) outs(%start : tensor<?x64xf32>) -> tensor<?x64xf32>
  %active = linalg.tanh ins(%hidden : tensor<?x64xf32>) outs(%wide : tensor<?x64xf32>) -> tensor<?x64xf32>
  %narrow = tensor.empty(%batch) : tensor<?x16xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%narrow : tensor<?x16xf32>) -> tensor<?x16xf32>
  %y = linalg.matmul ins(%active, %down : tensor<?x64xf32>, tensor<64x16xf32>) outs(%zeros : tensor<?x16xf32>) -> tensor<?x16xf32>
  return %y : tensor<?x16xf32>
}
