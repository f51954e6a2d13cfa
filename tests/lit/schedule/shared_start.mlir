// RUN: pydps-opt %s --minimize-memory --explain -o %t 2>&1 | FileCheck %s --check-prefix=WHY
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t --minimize-memory
// RUN: pydps-opt %t --minimize-memory | diff %t -

// Both products start from one fill. Were the first fused into the second's reduction, MLIR would
// start it from the partial sums that the loop carries. There are no rows to tile instead.
// WHY-NOT: outermost reduction at a time, with {{[2-9]}} ops
// WHY: the program keeps its order
// CHECK-NOT: scf.for
!row = tensor<1x64xf32>
!square = tensor<64x64xf32>
func.func @main(%x: !row, %w: !square) -> !row {
  %one = arith.constant 1.0 : f32
  %empty = tensor.empty() : !row
  %start = linalg.fill ins(%one : f32) outs(%empty : !row) -> !row
  %hidden = linalg.matmul ins(%x, %w : !row, !square) outs(%start : !row) -> !row
  %y = linalg.matmul ins(%hidden, %w : !row, !square) outs(%start : !row) -> !row
  return %y : !row
}
