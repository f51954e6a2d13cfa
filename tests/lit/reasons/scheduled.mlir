// RUN: pydps-opt %s --minimize-memory --explain -o %t 2>&1 | FileCheck %s
// RUN: pydps check %s %t

// A row of %first is needed at the end. A copy of it lets the rest go before %second is made.
// CHECK: remark: this slice of 128 B is copied, so that the 4.0 KiB around it need not stay
// CHECK: remark: the schedule takes the workspace from 8.0 KiB to 4.0 KiB
// CHECK: remark: copy of {{.*}} stays: the schedule keeps it, so that a larger buffer is live for less time [scheduled]
!square = tensor<32x32xf32>
!row = tensor<32xf32>
func.func @main(%x: !square, %i: index) -> !row {
  %empty = tensor.empty() : !square
  %first = linalg.matmul ins(%x, %x : !square, !square) outs(%x : !square) -> !square
  %picked = tensor.extract %first[%i, %i] : !square
  %start = linalg.fill ins(%picked : f32) outs(%empty : !square) -> !square
  %second = linalg.matmul ins(%x, %x : !square, !square) outs(%start : !square) -> !square
  %other = tensor.extract_slice %second[%i, 0] [1, 32] [1, 1] : !square to !row
  %row = tensor.extract_slice %first[3, 0] [1, 32] [1, 1] : !square to !row
  %result = tensor.empty() : !row
  %sum = linalg.add ins(%row, %other : !row, !row) outs(%result : !row) -> !row
  return %sum : !row
}
