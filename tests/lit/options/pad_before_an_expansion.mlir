// MLIR would move the expansion above the pad, where its size is not yet known.

// RUN: pydps check %s --fuse-elementwise

func.func @main(%x: tensor<?x11xf32>) -> tensor<1x?x15xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %x low[0, 4] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<?x11xf32> to tensor<?x15xf32>
  %rows = tensor.dim %x, %c0 : tensor<?x11xf32>
  %batch = tensor.expand_shape %padded [[0, 1], [2]] output_shape [1, %rows, 15] : tensor<?x15xf32> into tensor<1x?x15xf32>
  %r = arith.mulf %batch, %batch : tensor<1x?x15xf32>
  return %r : tensor<1x?x15xf32>
}
