// RUN: pydps-opt %s --donate=@tensor:0 --donate=@buffer:0 --workspace -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t --donate=@tensor:0 --donate=@buffer:0
// RUN: pydps-opt %t --donate=@tensor:0 --donate=@buffer:0 --workspace | diff %t -

// Each %x is read for the last time by the first square, but must outlast it: the caller finds a result there.
!t = tensor<4xf32>
!m = memref<4xf32>

// CHECK-LABEL: func.func @tensor(
// CHECK-SAME: pydps.returned = [0], pydps.scratch
// >>> tensor([1, 2, 3, 4], 5)
// ([5.0, 2.0, 3.0, 4.0], 978.0)
func.func @tensor(%x: !t, %first: f32) -> (!t, f32) {
  %c0 = arith.constant 0 : index
  %new = tensor.insert %first into %x[%c0] : !t
  %empty = tensor.empty() : !t
  %squares = linalg.square ins(%new : !t) outs(%empty : !t) -> !t
  %zero = arith.constant dense<0.0> : tensor<f32>
  %dot = linalg.dot ins(%squares, %squares : !t, !t) outs(%zero : tensor<f32>) -> tensor<f32>
  %total = tensor.extract %dot[] : tensor<f32>
  return %new, %total : !t, f32
}

// CHECK-LABEL: func.func @buffer(
// CHECK-SAME: pydps.returned = [0], pydps.scratch
// >>> buffer([3] * 4)
// ([3.0, 3.0, 3.0, 3.0], 9.0)
func.func @buffer(%x: !m) -> (!m, f32) {
  %c3 = arith.constant 3 : index
  %squares = memref.alloc() : !m
  linalg.square ins(%x : !m) outs(%squares : !m)
  %last = memref.load %squares[%c3] : !m
  memref.dealloc %squares : !m
  return %x, %last : !m, f32
}
