// RUN: %run-passes %s --pass='move early ops' | FileCheck %s

!t = tensor<4xf32>
// It takes its empty tensor along, and stops at its operand.
// CHECK-LABEL: func.func @moves(
// CHECK: linalg.dot
// CHECK-NEXT: tensor.empty
// CHECK-NEXT: linalg.exp ins
// CHECK-NEXT: linalg.tanh
func.func @moves(%x: !t, %start: tensor<f32>) -> (tensor<f32>, !t) {
  %dot = linalg.dot ins(%x, %x : !t, !t) outs(%start : tensor<f32>) -> tensor<f32>
  %other = linalg.tanh ins(%x : !t) outs(%x : !t) -> !t
  %empty = tensor.empty() : tensor<f32>
  %late = linalg.exp {pydps.early} ins(%dot : tensor<f32>) outs(%empty : tensor<f32>) -> tensor<f32>
  return %late, %other : tensor<f32>, !t
}

// CHECK-LABEL: func.func @stays_behind_an_assert(
// CHECK: cf.assert
// CHECK-NEXT: tensor.extract
func.func @stays_behind_an_assert(%x: !t, %start: !t, %i: index, %is_inside: i1) -> f32 {
  %y = linalg.exp ins(%x : !t) outs(%start : !t) -> !t
  cf.assert %is_inside, "out of bounds"
  %element = tensor.extract %y[%i] {pydps.early} : !t
  return %element : f32
}

// The update may be computed in %w, so it waits for the other reader of that.
// CHECK-LABEL: func.func @stays_behind_a_reader(
// CHECK: linalg.matmul
// CHECK: linalg.matmul
// CHECK-NEXT: linalg.sub
!m = tensor<4x4xf32>
func.func @stays_behind_a_reader(%w: !m, %d: !m, %start: !m) -> (!m, !m) {
  %gradient = linalg.matmul ins(%d, %d : !m, !m) outs(%start : !m) -> !m
  %back = linalg.matmul ins(%d, %w : !m, !m) outs(%d : !m) -> !m
  %new = linalg.sub {pydps.early} ins(%w, %gradient : !m, !m) outs(%gradient : !m) -> !m
  return %new, %back : !m, !m
}
