// RUN: pydps-opt %s --fold-views -o %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not=memref.alloc --implicit-check-not=linalg.transpose --implicit-check-not=pydps.tile_loop
// RUN: pydps check %s %t
// RUN: pydps-opt %t --fold-views | diff %t -

!wide = tensor<8x16xf32>
!tall = tensor<16x8xf32>
!row = tensor<1x8xf32>

// The loop overwrites its input row by row, so even the op before the transpose writes the out-param.
// CHECK-LABEL: func.func @chain_through_a_loop(
// CHECK: %[[VIEW:.*]] = memref.transpose %arg1
// CHECK: linalg.exp ins(%arg0 {{.*}} outs(%[[VIEW]]
func.func @chain_through_a_loop(%x: !wide) -> !tall {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %wide = tensor.empty() : !wide
  %tall = tensor.empty() : !tall
  %made = linalg.exp ins(%x : !wide) outs(%wide : !wide) -> !wide
  %turned = linalg.transpose ins(%made : !wide) outs(%tall : !tall) permutation = [1, 0]
  %input = linalg.tanh ins(%turned : !tall) outs(%tall : !tall) -> !tall
  %result = scf.for %i = %c0 to %c16 step %c1 iter_args(%rows = %tall) -> !tall {
    %old = tensor.extract_slice %input[%i, 0] [1, 8] [1, 1] : !tall to !row
    %place = tensor.extract_slice %rows[%i, 0] [1, 8] [1, 1] : !tall to !row
    %new = linalg.square ins(%old : !row) outs(%place : !row) -> !row
    %next = tensor.insert_slice %new into %rows[%i, 0] [1, 8] [1, 1] : !row into !tall
    scf.yield %next : !tall
  }
  return %result : !tall
}

// Each iteration reads all of the transpose, but the mark says that it was not made for this loop.
// CHECK-LABEL: func.func @loop_of_a_schedule(
// CHECK: memref.transpose %arg1
func.func @loop_of_a_schedule(%x: !tall, %w: tensor<8x8xf32>, %start: !tall {bufferization.writable = true}) -> !tall {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %square = tensor.empty() : tensor<8x8xf32>
  %turned = linalg.transpose ins(%w : tensor<8x8xf32>) outs(%square : tensor<8x8xf32>) permutation = [1, 0]
  %result = scf.for %i = %c0 to %c16 step %c1 iter_args(%rows = %start) -> !tall {
    %old = tensor.extract_slice %x[%i, 0] [1, 8] [1, 1] : !tall to !row
    %place = tensor.extract_slice %rows[%i, 0] [1, 8] [1, 1] : !tall to !row
    %new = linalg.matmul ins(%old, %turned : !row, tensor<8x8xf32>) outs(%place : !row) -> !row
    %next = tensor.insert_slice %new into %rows[%i, 0] [1, 8] [1, 1] : !row into !tall
    scf.yield %next : !tall
  } {pydps.tile_loop}
  return %result : !tall
}
