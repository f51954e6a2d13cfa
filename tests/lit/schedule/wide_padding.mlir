// RUN: pydps-opt %s --minimize-memory --explain -o %t 2>&1 | FileCheck %s --check-prefix=WHY
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t --minimize-memory
// RUN: pydps-opt %t --minimize-memory | diff %t -

// Tiles of one row would be all padding at either end, and the script has no branch for those.
// WHY-NOT: along axis 0 at a time, with 2 ops
// WHY: remark: linalg.generic at line {{.*}} is computed 1 of 2 steps of its outermost reduction at a time
// CHECK: memref<{{[0-9]+}}xi8> {pydps.workspace}
func.func @main(%x: tensor<64x2xf32>) -> tensor<70xf32> {
  %half = arith.constant 0.5 : f32
  %wide = tensor.empty() : tensor<64x2xf32>
  %hidden = linalg.tanh ins(%x : tensor<64x2xf32>) outs(%wide : tensor<64x2xf32>) -> tensor<64x2xf32>
  %padded = tensor.pad %hidden low[3, 0] high[3, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %half : f32
  } : tensor<64x2xf32> to tensor<70x2xf32>
  %empty = tensor.empty() : tensor<70xf32>
  %start = linalg.fill ins(%half : f32) outs(%empty : tensor<70xf32>) -> tensor<70xf32>
  %sum = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]} ins(%padded : tensor<70x2xf32>) outs(%start : tensor<70xf32>) {
  ^bb0(%term: f32, %old: f32):
    %new = arith.addf %old, %term : f32
    linalg.yield %new : f32
  } -> tensor<70xf32>
  return %sum : tensor<70xf32>
}
