// torch-mlir's broadcast of a dynamic size is a gather, through which nothing can be tiled.

// RUN: pydps-opt %s --shape @broadcast:0=4x4 --shape @transpose:0=4x4 | FileCheck %s
// RUN: pydps check %s --shape @broadcast:0=4x4 --shape @transpose:0=4x4
#each = {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}

// CHECK-LABEL: @broadcast
// CHECK-NEXT: linalg.square
// CHECK-NEXT: return
func.func @broadcast(%x: tensor<?x4xf32>) -> tensor<?x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %x, %c0 : tensor<?x4xf32>
  %empty = tensor.empty(%rows) : tensor<?x4xf32>
  %square = linalg.square ins(%x : tensor<?x4xf32>) outs(%empty : tensor<?x4xf32>) -> tensor<?x4xf32>
  %r = linalg.generic #each outs(%empty : tensor<?x4xf32>) {
  ^bb0(%old: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %is_one = arith.cmpi eq, %rows, %c1 : index
    %row = arith.select %is_one, %c0, %i : index
    %element = tensor.extract %square[%row, %j] : tensor<?x4xf32>
    linalg.yield %element : f32
  } -> tensor<?x4xf32>
  return %r : tensor<?x4xf32>
}

// CHECK-LABEL: @transpose
// CHECK: memref.load
func.func @transpose(%x: tensor<?x4xf32>) -> tensor<?x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %x, %c0 : tensor<?x4xf32>
  %empty = tensor.empty(%rows) : tensor<?x4xf32>
  %square = linalg.square ins(%x : tensor<?x4xf32>) outs(%empty : tensor<?x4xf32>) -> tensor<?x4xf32>
  %r = linalg.generic #each outs(%empty : tensor<?x4xf32>) {
  ^bb0(%old: f32):
    %i = linalg.index 1 : index
    %j = linalg.index 0 : index
    %is_one = arith.cmpi eq, %rows, %c1 : index
    %row = arith.select %is_one, %c0, %i : index
    %element = tensor.extract %square[%row, %j] : tensor<?x4xf32>
    linalg.yield %element : f32
  } -> tensor<?x4xf32>
  return %r : tensor<?x4xf32>
}
