// RUN: pydps-opt %s --minimize-memory -o %t 2>&1 | not grep warning
// RUN: pydps check %s %t

// With a dynamic batch, CSE leaves two tiles of the pooling in the loop. Each gets its own group.
func.func @main(%arg0: tensor<?x3x13x7xf32>) -> (tensor<?x3x13x7xf32>) {
  %c0 = arith.constant 0 : index
  %k0 = arith.constant -0.7 : f32
  %k7 = arith.constant -128.0 : f32
  %k17 = arith.constant 0.037 : f32
  %k21 = arith.constant 0.0 : f32
  %k27 = arith.constant 0.021 : f32
  %batch = tensor.dim %arg0, %c0 : tensor<?x3x13x7xf32>
  %v5 = tensor.pad %arg0 low[0, 0, 0, 0] high[0, 0, 6, 4] { ^bb0(%i1: index, %i2: index, %i3: index, %i4: index): tensor.yield %k0 : f32 } : tensor<?x3x13x7xf32> to tensor<?x3x19x11xf32>
  %v6 = tensor.empty() : tensor<3x3xf32>
  %v8 = tensor.empty(%batch) : tensor<?x3x13x7xf32>
  %v9 = linalg.fill ins(%k7 : f32) outs(%v8 : tensor<?x3x13x7xf32>) -> tensor<?x3x13x7xf32>
  %v10 = linalg.pooling_nchw_max {strides = dense<[1, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : tensor<2xi64>} ins(%v5, %v6 : tensor<?x3x19x11xf32>, tensor<3x3xf32>) outs(%v9 : tensor<?x3x13x7xf32>) -> tensor<?x3x13x7xf32>
  %v11 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%v10 : tensor<?x3x13x7xf32>) outs(%v8 : tensor<?x3x13x7xf32>) {
  ^bb0(%e12: f32, %e13: f32):
    %v14 = linalg.index 0 : index
    %v15 = arith.index_cast %v14 : index to i32
    %v16 = arith.sitofp %v15 : i32 to f32
    %v18 = arith.mulf %v16, %k17 : f32
    %v19 = arith.addf %e12, %v18 : f32
    linalg.yield %v19 : f32
  } -> (tensor<?x3x13x7xf32>)
  %v20 = tensor.empty() : tensor<1x3x13x7xf32>
  %v22 = linalg.fill ins(%k21 : f32) outs(%v20 : tensor<1x3x13x7xf32>) -> tensor<1x3x13x7xf32>
  %v23 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (0, d1, d2, d3)>], iterator_types = ["reduction", "parallel", "parallel", "parallel"]} ins(%v11 : tensor<?x3x13x7xf32>) outs(%v22 : tensor<1x3x13x7xf32>) {
  ^bb0(%e24: f32, %e25: f32):
    %v26 = arith.addf %e24, %e25 : f32
    linalg.yield %v26 : f32
  } -> (tensor<1x3x13x7xf32>)
  %v28 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%v23 : tensor<1x3x13x7xf32>) outs(%v20 : tensor<1x3x13x7xf32>) {
  ^bb0(%e29: f32, %e30: f32):
    %v31 = arith.mulf %e29, %k27 : f32
    linalg.yield %v31 : f32
  } -> (tensor<1x3x13x7xf32>)
  %v32 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%v11, %v28 : tensor<?x3x13x7xf32>, tensor<1x3x13x7xf32>) outs(%v8 : tensor<?x3x13x7xf32>) {
  ^bb0(%e33: f32, %e34: f32, %e35: f32):
    %v36 = arith.subf %e33, %e34 : f32
    linalg.yield %v36 : f32
  } -> (tensor<?x3x13x7xf32>)
  return %v32 : tensor<?x3x13x7xf32>
}
