// RUN: %run-passes %s --pass='survey' --pass='lower' --pass='fuse for speed' \
// RUN:   --fuse-elementwise --for-speed | FileCheck %s

// The first two ops become one. The third reads each of its elements eight times, so it stays apart.
// CHECK:      math.exp
// CHECK-NEXT: math.erf
// CHECK-NEXT: linalg.yield
// CHECK:      linalg.generic
// CHECK:      arith.mulf
!row = tensor<8xf32>
!rows = tensor<8x8xf32>
func.func @main(%x: !row, %w: !rows) -> !rows {
  %exp = math.exp %x : !row
  %erf = math.erf %exp : !row
  %empty = tensor.empty() : !rows
  %scaled = linalg.generic {iterator_types = ["parallel", "parallel"], indexing_maps = [
      affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>]}
      ins(%erf, %w : !row, !rows) outs(%empty : !rows) {
  ^bb0(%a: f32, %b: f32, %old: f32):
    %product = arith.mulf %a, %b : f32
    linalg.yield %product : f32
  } -> !rows
  return %scaled : !rows
}
