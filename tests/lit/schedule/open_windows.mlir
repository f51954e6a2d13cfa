// An index such as `2 * k` need not reach the end of a dynamic axis.

// RUN: pydps check %s --minimize-memory

!any = tensor<64x?xf32>
!sums = tensor<64xf32>

// It reads three columns, all of them padding.
func.func @within_the_padding(%x: !any, %w: tensor<2xf32>) -> !sums {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %n = tensor.dim %x, %c1 : !any
  %room = tensor.empty(%n) : !any
  %squares = linalg.square ins(%x : !any) outs(%room : !any) -> !any
  %padded = tensor.pad %squares low[0, 4] high[0, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %one : f32
  } : !any to !any
  %empty = tensor.empty() : !sums
  %ones = linalg.fill ins(%one : f32) outs(%empty : !sums) -> !sums
  %r = linalg.generic {indexing_maps = [affine_map<(i, k) -> (i, k * 2)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
      iterator_types = ["parallel", "reduction"]} ins(%padded, %w : !any, tensor<2xf32>) outs(%ones : !sums) {
  ^bb0(%element: f32, %weight: f32, %sum: f32):
    %product = arith.mulf %element, %weight : f32
    %new = arith.addf %sum, %product : f32
    linalg.yield %new : f32
  } -> !sums
  return %r : !sums
}

// The long way's tile has more rows and one column less, so the short cut cannot be taken from it.
func.func @detour(%x: tensor<66x2xf32>, %like: tensor<?xf32>, %u: tensor<1xf32>) -> !sums {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0.0 : f32
  %half = tensor.dim %like, %c0 : tensor<?xf32>
  %n = arith.muli %half, %c2 : index
  %room = tensor.empty(%n) : tensor<66x?xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%room : tensor<66x?xf32>) -> tensor<66x?xf32>
  %hidden = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction"]} ins(%x : tensor<66x2xf32>) outs(%zeros : tensor<66x?xf32>) {
  ^bb0(%element: f32, %sum: f32):
    %new = arith.addf %sum, %element : f32
    linalg.yield %new : f32
  } -> tensor<66x?xf32>
  %window = tensor.empty(%half) : tensor<3x?xf32>
  %empty = tensor.empty() : !sums
  %start = linalg.fill ins(%zero : f32) outs(%empty : !sums) -> !sums
  %long = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i + j, k * 2)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i)>],
      iterator_types = ["parallel", "reduction", "reduction"]} ins(%hidden, %window : tensor<66x?xf32>, tensor<3x?xf32>) outs(%start : !sums) {
  ^bb0(%element: f32, %unused: f32, %sum: f32):
    %a = math.sin %element : f32
    %b = math.sin %a : f32
    %c = math.sin %b : f32
    %d = math.sin %c : f32
    %new = arith.addf %sum, %d : f32
    linalg.yield %new : f32
  } -> !sums
  %r = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i)>, affine_map<(i, j, k) -> (i + k, j)>, affine_map<(i, j, k) -> (k)>, affine_map<(i, j, k) -> (i)>],
      iterator_types = ["parallel", "reduction", "reduction"]} ins(%long, %hidden, %u : !sums, tensor<66x?xf32>, tensor<1xf32>) outs(%start : !sums) {
  ^bb0(%factor: f32, %element: f32, %unused: f32, %sum: f32):
    %product = arith.mulf %factor, %element : f32
    %new = arith.addf %sum, %product : f32
    linalg.yield %new : f32
  } -> !sums
  return %r : !sums
}
