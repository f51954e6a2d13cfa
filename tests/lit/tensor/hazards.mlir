// RUN: pydps-opt --emit=tensor %s | FileCheck %s

// Programs in which the obvious destination would not hold the result after bufferization.

// The second result may not take the chain that the first has in its argument.
// CHECK-LABEL: func.func @reused_and_returned_twice(
// CHECK-NEXT: %[[FILLED:.*]] = linalg.fill {{.*}} outs(%arg0 :
// CHECK-NEXT: materialize_in_destination %[[FILLED]] in %arg2
func.func @reused_and_returned_twice(%out: tensor<4xf32>, %x: f32) -> (tensor<4xf32>, tensor<4xf32>) {
  %r = linalg.fill ins(%x : f32) outs(%out : tensor<4xf32>) -> tensor<4xf32>
  return %r, %r : tensor<4xf32>, tensor<4xf32>
}

// The filled tensor is read after it is updated, so only the update lives in the argument.
// CHECK-LABEL: func.func @start_is_read_later(
// CHECK: %[[START:.*]] = bufferization.materialize_in_destination %{{.*}} in %arg0
// CHECK-NEXT: tensor.insert %arg2 into %[[START]]
func.func @start_is_read_later(%out: tensor<4xf32>, %x: f32, %y: f32, %i: index) -> (tensor<4xf32>, f32) {
  %filled = linalg.fill ins(%x : f32) outs(%out : tensor<4xf32>) -> tensor<4xf32>
  %updated = tensor.insert %y into %filled[%i] : tensor<4xf32>
  %old = tensor.extract %filled[%i] : tensor<4xf32>
  return %updated, %old : tensor<4xf32>, f32
}

// CHECK-LABEL: func.func @swapped_between_returns(
// CHECK: cf.br
// CHECK: ^bb{{.}}(%[[FIRST:.*]]: tensor<4xf32>, %[[SECOND:.*]]: tensor<4xf32>):
// CHECK-NEXT: materialize_in_destination %[[FIRST]] in %arg3
// CHECK-NEXT: materialize_in_destination %[[SECOND]] in %arg4
func.func @swapped_between_returns(%a: tensor<4xf32>, %b: tensor<4xf32>, %flag: i1) -> (tensor<4xf32>, tensor<4xf32>) {
  %p = arith.addf %a, %b : tensor<4xf32>
  %q = arith.mulf %a, %b : tensor<4xf32>
  cf.cond_br %flag, ^straight, ^crossed
^straight:
  return %p, %q : tensor<4xf32>, tensor<4xf32>
^crossed:
  return %q, %p : tensor<4xf32>, tensor<4xf32>
}

// The second piece is computed from the first, which therefore keeps a buffer of its own.
// CHECK-LABEL: func.func @piece_is_read_again(
// CHECK: linalg.generic {{.*}} outs(%arg0 :
// CHECK: tensor.extract_slice
// CHECK-NOT: tensor.extract_slice
func.func @piece_is_read_again(%a: tensor<?xf32>) -> tensor<?xf32> {
  %p = arith.addf %a, %a : tensor<?xf32>
  %q = arith.mulf %p, %a : tensor<?xf32>
  %both = tensor.concat dim(0) %p, %q : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %both : tensor<?xf32>
}
