// RUN: pydps-opt %s --minimize-memory -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t
// RUN: pydps-opt %s --emit=schedule -o %t.script
// RUN: %mlir-opt %s --transform-preload-library=transform-library-paths=%t.script \
// RUN:   --transform-interpreter -o %t.stock
// RUN: pydps check %s %t.stock
!t = tensor<?x8x4xf32>

// torch-mlir's broadcast of a dynamic batch to itself goes, so one sample is taken at a time.
// CHECK-LABEL: func.func @idle(
// CHECK-NOT: {{pydps.workspace|memref.load}}
func.func @idle(%x: !t) -> !t {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %batch = tensor.dim %x, %c0 : !t
  %rows = affine.apply affine_map<()[n] -> (n * 8)>()[%batch]
  %flat = tensor.collapse_shape %x [[0, 1], [2]] : !t into tensor<?x4xf32>
  %e1 = tensor.empty(%rows) : tensor<?x4xf32>
  %exp = linalg.exp ins(%flat : tensor<?x4xf32>) outs(%e1 : tensor<?x4xf32>) -> tensor<?x4xf32>
  %again = arith.divsi %rows, %c8 : index
  %source = tensor.expand_shape %exp [[0, 1], [2]] output_shape [%again, 8, 4] : tensor<?x4xf32> into !t
  %e2 = tensor.empty(%batch) : !t
  %same = linalg.generic {indexing_maps = [affine_map<(b, i, j) -> (b, i, j)>],
      iterator_types = ["parallel", "parallel", "parallel"]} outs(%e2 : !t) {
  ^bb0(%old: f32):
    %b = linalg.index 0 : index
    %i = linalg.index 1 : index
    %j = linalg.index 2 : index
    %is_one = arith.cmpi eq, %again, %c1 : index
    %sample = arith.select %is_one, %c0, %b : index
    %element = tensor.extract %source[%sample, %i, %j] : !t
    linalg.yield %element : f32
  } -> !t
  %square = linalg.mul ins(%same, %same : !t, !t) outs(%e2 : !t) -> !t
  %turned = tensor.empty(%batch) : tensor<?x4x8xf32>
  %t = linalg.transpose ins(%square : !t) outs(%turned : tensor<?x4x8xf32>) permutation = [0, 2, 1]
  %y = linalg.transpose ins(%t : tensor<?x4x8xf32>) outs(%e2 : !t) permutation = [0, 2, 1]
  return %y : !t
}

// This one repeats the first sample, so it stays.
// CHECK-LABEL: func.func @not_idle(
// CHECK: memref.load
func.func @not_idle(%x: !t) -> !t {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %batch = tensor.dim %x, %c0 : !t
  %rows = affine.apply affine_map<()[n] -> (n * 8)>()[%batch]
  %flat = tensor.collapse_shape %x [[0, 1], [2]] : !t into tensor<?x4xf32>
  %e1 = tensor.empty(%rows) : tensor<?x4xf32>
  %exp = linalg.exp ins(%flat : tensor<?x4xf32>) outs(%e1 : tensor<?x4xf32>) -> tensor<?x4xf32>
  %again = arith.divsi %rows, %c8 : index
  %source = tensor.expand_shape %exp [[0, 1], [2]] output_shape [%again, 8, 4] : tensor<?x4xf32> into !t
  %e2 = tensor.empty(%batch) : !t
  %same = linalg.generic {indexing_maps = [affine_map<(b, i, j) -> (b, i, j)>],
      iterator_types = ["parallel", "parallel", "parallel"]} outs(%e2 : !t) {
  ^bb0(%old: f32):
    %b = linalg.index 0 : index
    %i = linalg.index 1 : index
    %j = linalg.index 2 : index
    %is_one = arith.cmpi sge, %again, %c1 : index
    %sample = arith.select %is_one, %c0, %b : index
    %element = tensor.extract %source[%sample, %i, %j] : !t
    linalg.yield %element : f32
  } -> !t
  %square = linalg.mul ins(%same, %same : !t, !t) outs(%e2 : !t) -> !t
  %turned = tensor.empty(%batch) : tensor<?x4x8xf32>
  %t = linalg.transpose ins(%square : !t) outs(%turned : tensor<?x4x8xf32>) permutation = [0, 2, 1]
  %y = linalg.transpose ins(%t : tensor<?x4x8xf32>) outs(%e2 : !t) permutation = [0, 2, 1]
  return %y : !t
}
