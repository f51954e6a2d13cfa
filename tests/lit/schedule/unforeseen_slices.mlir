// The script merges consecutive slices, and MLIR fuses a producer into each that it meets. So an
// op is neither fused nor narrowed if it may meet a slice that the scheduler does not see.

// RUN: pydps-opt %s --minimize-memory -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

!rows = tensor<64x32xf32>
!row = tensor<1x32xf32>
!sums = tensor<64xf32>

// The row may be all padding. Its tile would then be longer, and be cast to one row.
// CHECK-LABEL: func.func @at_any_offset(
// CHECK-NOT: memref.cast
func.func @at_any_offset(%x: !rows, %offset: index) -> tensor<32xf32> {
  %one = arith.constant 1.0 : f32
  %room = tensor.empty() : !rows
  %squares = linalg.square ins(%x : !rows) outs(%room : !rows) -> !rows
  %padded = tensor.pad %squares low[8, 0] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %one : f32
  } : !rows to tensor<72x32xf32>
  %top = tensor.extract_slice %padded[0, 0] [16, 32] [1, 1] : tensor<72x32xf32> to tensor<16x32xf32>
  %row = tensor.extract_slice %top[%offset, 0] [1, 32] [1, 1] : tensor<16x32xf32> to !row
  %empty = tensor.empty() : tensor<32xf32>
  %ones = linalg.fill ins(%one : f32) outs(%empty : tensor<32xf32>) -> tensor<32xf32>
  %sum = linalg.reduce { arith.addf } ins(%row : !row) outs(%ones : tensor<32xf32>) dimensions = [0]
  return %sum : tensor<32xf32>
}

// The script would take this branch for the one that MLIR adds to a pad's tile, and drop it.
// CHECK-LABEL: func.func @in_a_branch(
// CHECK: scf.if
func.func @in_a_branch(%x: !rows, %is_wanted: i1) -> !row {
  %one = arith.constant 1.0 : f32
  %room = tensor.empty() : !rows
  %squares = linalg.square ins(%x : !rows) outs(%room : !rows) -> !rows
  %padded = tensor.pad %squares low[8, 0] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %one : f32
  } : !rows to tensor<72x32xf32>
  %top = tensor.extract_slice %padded[0, 0] [16, 32] [1, 1] : tensor<72x32xf32> to tensor<16x32xf32>
  %empty = tensor.empty() : !row
  %r = scf.if %is_wanted -> !row {
    %row = tensor.extract_slice %top[0, 0] [1, 32] [1, 1] : tensor<16x32xf32> to !row
    %exp = linalg.exp ins(%row : !row) outs(%empty : !row) -> !row
    scf.yield %exp : !row
  } else {
    %ones = linalg.fill ins(%one : f32) outs(%empty : !row) -> !row
    scf.yield %ones : !row
  }
  return %r : !row
}

// MLIR would start the sums from what the loop carries, since both start from one fill.
func.func @in_a_loop(%x: !rows) -> !sums {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !sums
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !sums) -> !sums
  %sums = linalg.reduce { arith.addf } ins(%x : !rows) outs(%zeros : !sums) dimensions = [1]
  %first = tensor.extract_slice %sums[0] [16] [1] : !sums to tensor<16xf32>
  %r = scf.for %i = %c0 to %c4 step %c1 iter_args(%carried = %zeros) -> !sums {
    %part = tensor.extract_slice %first[%i] [4] [1] : tensor<16xf32> to tensor<4xf32>
    %next = tensor.insert_slice %part into %carried[%i] [4] [1] : tensor<4xf32> into !sums
    scf.yield %next : !sums
  }
  return %r : !sums
}

// MLIR would clone the pad into the body's branch, which the script would then drop.
// CHECK-LABEL: func.func @by_index(
// CHECK: scf.if
func.func @by_index(%x: tensor<64x6xf32>, %w: tensor<?xf32>) -> !sums {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0.0 : f32
  %n = tensor.dim %w, %c0 : tensor<?xf32>
  %padded = tensor.pad %x low[0, 1] high[0, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<64x6xf32> to tensor<64x8xf32>
  %room = tensor.empty(%n) : tensor<64x?x8xf32>
  %wide = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j)>, affine_map<(i, j, k) -> (i, j, k)>],
      iterator_types = ["parallel", "parallel", "parallel"]} ins(%padded, %w : tensor<64x8xf32>, tensor<?xf32>) outs(%room : tensor<64x?x8xf32>) {
  ^bb0(%element: f32, %weight: f32, %old: f32):
    %i = linalg.index 0 : index
    %is_positive = arith.cmpf ogt, %weight, %zero : f32
    %other = scf.if %is_positive -> f32 {
      %found = tensor.extract %padded[%i, %c3] : tensor<64x8xf32>
      scf.yield %found : f32
    } else {
      scf.yield %zero : f32
    }
    %sum = arith.addf %other, %element : f32
    linalg.yield %sum : f32
  } -> tensor<64x?x8xf32>
  %empty = tensor.empty() : !sums
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !sums) -> !sums
  %r = linalg.reduce { arith.addf } ins(%wide : tensor<64x?x8xf32>) outs(%zeros : !sums) dimensions = [1, 2]
  return %r : !sums
}
