// RUN: pydps check %s --minimize-memory --dim 0
// RUN: pydps check %s --minimize-memory

!half = tensor<64x4x?xf32>
!both = tensor<64x8x?xf32>
!sums = tensor<64xf32>

// With no weights, MLIR's tile of the concat would have -1 columns.
func.func @no_iterations(%x: !half, %y: !half, %w: tensor<?xf32>) -> !sums {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0.0 : f32
  %n = tensor.dim %x, %c2 : !half
  %room = tensor.empty(%n) : !half
  %squares = linalg.square ins(%x : !half) outs(%room : !half) -> !half
  %both = tensor.concat dim(1) %squares, %y : (!half, !half) -> !both
  %count = affine.apply affine_map<()[n] -> (n floordiv 2)>()[%n]
  %taps = tensor.extract_slice %w[0] [%count] [1] : tensor<?xf32> to tensor<?xf32>
  %empty = tensor.empty() : !sums
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !sums) -> !sums
  %r = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, j, 2 * k)>, affine_map<(i, j, k) -> (k)>, affine_map<(i, j, k) -> (i)>],
      iterator_types = ["parallel", "reduction", "reduction"]} ins(%both, %taps : !both, tensor<?xf32>) outs(%zeros : !sums) {
  ^bb0(%element: f32, %weight: f32, %sum: f32):
    %a = math.sin %element : f32
    %b = math.sin %a : f32
    %c = math.sin %b : f32
    %d = math.sin %c : f32
    %product = arith.mulf %d, %weight : f32
    %new = arith.addf %sum, %product : f32
    linalg.yield %new : f32
  } -> !sums
  return %r : !sums
}
