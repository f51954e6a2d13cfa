// MLIR fuses an op into all its slices in a loop. In each function one of two would go wrong:
// its first tiles lie wholly in the padding.

// RUN: pydps-opt %s --minimize-memory -o %t 2>&1 | count 0
// RUN: pydps check %s %t --runs 1

!rows = tensor<1x64x32xf32>
!delayed = tensor<1x72x32xf32>
!framed = tensor<1x66x32xf32>
!filter = tensor<3x32x16xf32>
!out = tensor<1x64x16xf32>

// An output is sliced too, though it is not read.
func.func @as_an_output(%x: tensor<1x64x2xf32>, %v: tensor<1x2x32xf32>, %w: !filter) -> !out {
  %zero = arith.constant 0.0 : f32
  %room = tensor.empty() : !rows
  %start = linalg.fill ins(%zero : f32) outs(%room : !rows) -> !rows
  %hidden = linalg.batch_matmul ins(%x, %v : tensor<1x64x2xf32>, tensor<1x2x32xf32>) outs(%start : !rows) -> !rows
  %padded = tensor.pad %hidden low[0, 8, 0] high[0, 0, 0] {
  ^bb0(%n: index, %i: index, %j: index):
    tensor.yield %zero : f32
  } : !rows to !delayed
  %late = tensor.extract_slice %padded[0, 8, 0] [1, 64, 32] [1, 1, 1] : !delayed to !rows
  %early = tensor.extract_slice %padded[0, 0, 0] [1, 64, 32] [1, 1, 1] : !delayed to !rows
  %features = linalg.square ins(%late : !rows) outs(%early : !rows) -> !rows
  %framed = tensor.pad %features low[0, 1, 0] high[0, 1, 0] {
  ^bb0(%n: index, %i: index, %j: index):
    tensor.yield %zero : f32
  } : !rows to !framed
  %empty = tensor.empty() : !out
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !out) -> !out
  %r = linalg.conv_1d_nwc_wcf ins(%framed, %w : !framed, !filter) outs(%zeros : !out) -> !out
  return %r : !out
}

// A pad of an argument is cheap, so it joins as soon as one slice asks for it.
func.func @of_an_argument(%x: tensor<1x64x2xf32>, %v: tensor<1x2x32xf32>, %w: !filter) -> !out {
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %x low[0, 8, 0] high[0, 0, 0] {
  ^bb0(%n: index, %i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<1x64x2xf32> to tensor<1x72x2xf32>
  %early = tensor.extract_slice %padded[0, 0, 0] [1, 64, 2] [1, 1, 1] : tensor<1x72x2xf32> to tensor<1x64x2xf32>
  %late = tensor.extract_slice %padded[0, 8, 0] [1, 64, 2] [1, 1, 1] : tensor<1x72x2xf32> to tensor<1x64x2xf32>
  %narrow = tensor.empty() : tensor<1x64x2xf32>
  %echo = linalg.add ins(%early, %late : tensor<1x64x2xf32>, tensor<1x64x2xf32>) outs(%narrow : tensor<1x64x2xf32>) -> tensor<1x64x2xf32>
  %framed = tensor.pad %echo low[0, 1, 0] high[0, 1, 0] {
  ^bb0(%n: index, %i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<1x64x2xf32> to tensor<1x66x2xf32>
  %room = tensor.empty() : !framed
  %start = linalg.fill ins(%zero : f32) outs(%room : !framed) -> !framed
  %hidden = linalg.batch_matmul ins(%framed, %v : tensor<1x66x2xf32>, tensor<1x2x32xf32>) outs(%start : !framed) -> !framed
  %empty = tensor.empty() : !out
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !out) -> !out
  %r = linalg.conv_1d_nwc_wcf ins(%hidden, %w : !framed, !filter) outs(%zeros : !out) -> !out
  return %r : !out
}

// The loop over the batch has both tiles, and a loop in its body would fuse both.
func.func @in_a_body(%x: tensor<8x64x2xf32>, %v: tensor<8x2x32xf32>, %w: tensor<3x4x24x16xf32>) -> tensor<8x64x1x16xf32> {
  %zero = arith.constant 0.0 : f32
  %room = tensor.empty() : tensor<8x64x32xf32>
  %start = linalg.fill ins(%zero : f32) outs(%room : tensor<8x64x32xf32>) -> tensor<8x64x32xf32>
  %hidden = linalg.batch_matmul ins(%x, %v : tensor<8x64x2xf32>, tensor<8x2x32xf32>) outs(%start : tensor<8x64x32xf32>) -> tensor<8x64x32xf32>
  %padded = tensor.pad %hidden low[0, 8, 0] high[0, 0, 0] {
  ^bb0(%n: index, %i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<8x64x32xf32> to tensor<8x72x32xf32>
  %early = tensor.extract_slice %padded[0, 0, 0] [8, 64, 4] [1, 1, 1] : tensor<8x72x32xf32> to tensor<8x64x4xf32>
  %late = tensor.extract_slice %padded[0, 8, 8] [8, 64, 24] [1, 1, 1] : tensor<8x72x32xf32> to tensor<8x64x24xf32>
  %wide = tensor.empty() : tensor<8x64x4x24xf32>
  %pairs = linalg.generic {indexing_maps = [affine_map<(n, i, j, k) -> (n, i, j)>, affine_map<(n, i, j, k) -> (n, i, k)>, affine_map<(n, i, j, k) -> (n, i, j, k)>],
      iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%early, %late : tensor<8x64x4xf32>, tensor<8x64x24xf32>) outs(%wide : tensor<8x64x4x24xf32>) {
  ^bb0(%a: f32, %b: f32, %old: f32):
    %difference = arith.subf %a, %b : f32
    linalg.yield %difference : f32
  } -> tensor<8x64x4x24xf32>
  %framed = tensor.pad %pairs low[0, 1, 0, 0] high[0, 1, 0, 0] {
  ^bb0(%n: index, %i: index, %j: index, %k: index):
    tensor.yield %zero : f32
  } : tensor<8x64x4x24xf32> to tensor<8x66x4x24xf32>
  %empty = tensor.empty() : tensor<8x64x1x16xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<8x64x1x16xf32>) -> tensor<8x64x1x16xf32>
  %r = linalg.conv_2d_nhwc_hwcf ins(%framed, %w : tensor<8x66x4x24xf32>, tensor<3x4x24x16xf32>) outs(%zeros : tensor<8x64x1x16xf32>) -> tensor<8x64x1x16xf32>
  return %r : tensor<8x64x1x16xf32>
}
