// A slice of dynamic size may end before its axis does, even within a pad's low padding. The
// script has no branch for such a tile, so the pad joins no group.

// RUN: pydps check %s --minimize-memory --dim 2
// RUN: pydps check %s --minimize-memory

!any = tensor<64x?xf32>
!sums = tensor<64xf32>

func.func @shifted(%x: !any) -> !sums {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %n = tensor.dim %x, %c1 : !any
  %room = tensor.empty(%n) : !any
  %squares = linalg.square ins(%x : !any) outs(%room : !any) -> !any
  %padded = tensor.pad %squares low[0, 3] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %one : f32
  } : !any to !any
  %first = tensor.extract_slice %padded[0, 0] [64, %n] [1, 1] : !any to !any
  %empty = tensor.empty() : !sums
  %ones = linalg.fill ins(%one : f32) outs(%empty : !sums) -> !sums
  %r = linalg.reduce { arith.addf } ins(%first : !any) outs(%ones : !sums) dimensions = [1]
  return %r : !sums
}

func.func @prefix(%x: tensor<64x32xf32>, %like: !any) -> !sums {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %n = tensor.dim %like, %c1 : !any
  %room = tensor.empty() : tensor<64x32xf32>
  %squares = linalg.square ins(%x : tensor<64x32xf32>) outs(%room : tensor<64x32xf32>) -> tensor<64x32xf32>
  %padded = tensor.pad %squares low[0, 8] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %one : f32
  } : tensor<64x32xf32> to tensor<64x40xf32>
  %first = tensor.extract_slice %padded[0, 0] [64, %n] [1, 1] : tensor<64x40xf32> to !any
  %empty = tensor.empty() : !sums
  %ones = linalg.fill ins(%one : f32) outs(%empty : !sums) -> !sums
  %r = linalg.reduce { arith.addf } ins(%first : !any) outs(%ones : !sums) dimensions = [1]
  return %r : !sums
}
