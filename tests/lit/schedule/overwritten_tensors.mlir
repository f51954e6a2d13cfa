// Outputs that were computed before, and that an op writes without reading them.

// RUN: pydps-opt %s --minimize-memory -o %t 2>&1 | count 0
// RUN: pydps check %s %t --dim 64 --runs 1

!rows = tensor<64x32xf32>
!sums = tensor<64xf32>

// MLIR would fill the reversed slice as if its stride were 1, past the end of the product.
func.func @filled_again(%x: tensor<64x2xf32>, %w: tensor<2x32xf32>, %like: tensor<?xf32>) -> (!sums, tensor<1x32xf32>, !sums) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %room = tensor.empty() : !rows
  %start = linalg.fill ins(%zero : f32) outs(%room : !rows) -> !rows
  %product = linalg.matmul ins(%x, %w : tensor<64x2xf32>, tensor<2x32xf32>) outs(%start : !rows) -> !rows
  %empty = tensor.empty() : !sums
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !sums) -> !sums
  %sums = linalg.reduce { arith.addf } ins(%product : !rows) outs(%zeros : !sums) dimensions = [1]
  %ones = linalg.fill ins(%one : f32) outs(%product : !rows) -> !rows
  %again = linalg.matmul ins(%x, %w : tensor<64x2xf32>, tensor<2x32xf32>) outs(%ones : !rows) -> !rows
  %row = tensor.extract_slice %again[0, 0] [1, 32] [1, 1] : !rows to tensor<1x32xf32>
  %narrow = tensor.empty() : tensor<1x32xf32>
  %squares = linalg.square ins(%row : tensor<1x32xf32>) outs(%narrow : tensor<1x32xf32>) -> tensor<1x32xf32>
  %count = tensor.dim %like, %c0 : tensor<?xf32>
  %last = arith.subi %count, %c1 : index
  %reversed = tensor.extract_slice %ones[%last, 0] [64, 32] [-1, 1] : !rows to !rows
  %counts = linalg.reduce { arith.addf } ins(%reversed : !rows) outs(%zeros : !sums) dimensions = [1]
  return %sums, %squares, %counts : !sums, tensor<1x32xf32>, !sums
}

// A small copy of the slice would free its source, but MLIR would take it for unread and copy nothing.
func.func @diagonal(%x: tensor<64x8x8xf32>, %v: tensor<8xf32>) -> tensor<8x8xf32> {
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %room = tensor.empty() : tensor<64x8x8xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%room : tensor<64x8x8xf32>) -> tensor<64x8x8xf32>
  %first = linalg.batch_matmul ins(%x, %x : tensor<64x8x8xf32>, tensor<64x8x8xf32>) outs(%zeros : tensor<64x8x8xf32>) -> tensor<64x8x8xf32>
  %bias = tensor.extract %first[%c1, %c1, %c1] : tensor<64x8x8xf32>
  %start = linalg.fill ins(%bias : f32) outs(%room : tensor<64x8x8xf32>) -> tensor<64x8x8xf32>
  %second = linalg.batch_matmul ins(%x, %x : tensor<64x8x8xf32>, tensor<64x8x8xf32>) outs(%start : tensor<64x8x8xf32>) -> tensor<64x8x8xf32>
  %shift = tensor.extract %second[%c1, %c1, %c1] : tensor<64x8x8xf32>
  %matrix = tensor.extract_slice %first[3, 0, 0] [1, 8, 8] [1, 1, 1] : tensor<64x8x8xf32> to tensor<8x8xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
      ins(%v : tensor<8xf32>) outs(%matrix : tensor<8x8xf32>) {
  ^bb0(%element: f32, %old: f32):
    %new = arith.addf %element, %shift : f32
    linalg.yield %new : f32
  } -> tensor<8x8xf32>
  return %r : tensor<8x8xf32>
}

// The same for a new fill, if a loop starts from its empty tensor: MLIR would fill what that carries.
func.func @carried(%x: tensor<64x2xf32>, %w: tensor<2x32xf32>, %like: tensor<?xf32>) -> (tensor<1x32xf32>, !rows) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %nothing = arith.constant dense<0.0> : tensor<f32>
  %count = tensor.dim %like, %c0 : tensor<?xf32>
  %last = arith.subi %count, %c1 : index
  %room = tensor.empty() : !rows
  %ones = linalg.fill ins(%one : f32) outs(%room : !rows) -> !rows
  %product = linalg.matmul ins(%x, %w : tensor<64x2xf32>, tensor<2x32xf32>) outs(%ones : !rows) -> !rows
  %row = tensor.extract_slice %product[0, 0] [1, 32] [1, 1] : !rows to tensor<1x32xf32>
  %squares = arith.mulf %row, %row : tensor<1x32xf32>
  %r = scf.for %i = %c0 to %count step %c1 iter_args(%carried = %room) -> !rows {
    %reversed = tensor.extract_slice %ones[%last, 0] [32, 32] [-1, 1] : !rows to tensor<32x32xf32>
    %sum = linalg.reduce { arith.addf } ins(%reversed : tensor<32x32xf32>) outs(%nothing : tensor<f32>) dimensions = [0, 1]
    %next = linalg.broadcast ins(%sum : tensor<f32>) outs(%carried : !rows) dimensions = [0, 1]
    scf.yield %next : !rows
  }
  return %squares, %r : tensor<1x32xf32>, !rows
}
