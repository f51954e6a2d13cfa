// RUN: pydps-opt --emit=tensor %s -o %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not=tensor.empty
// RUN: %mlir-opt %t --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map" \
// RUN:   --canonicalize | not grep memref.alloc

// CHECK-LABEL: func.func @through_reshape(
// CHECK: %[[GRID:.*]] = tensor.expand_shape %arg1 {{.*}} output_shape [%{{.*}}, 3]
// CHECK-NEXT: linalg.exp {{.*}} outs(%[[GRID]] :
func.func @through_reshape(%a: tensor<?x3xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %a, %c0 : tensor<?x3xf32>
  %empty = tensor.empty(%n) : tensor<?x3xf32>
  %grid = linalg.exp ins(%a : tensor<?x3xf32>) outs(%empty : tensor<?x3xf32>) -> tensor<?x3xf32>
  %flat = tensor.collapse_shape %grid [[0, 1]] : tensor<?x3xf32> into tensor<?xf32>
  return %flat : tensor<?xf32>
}
// CHECK-LABEL: func.func @through_reshape_result_dims(%arg0: tensor<?x3xf32>) -> index
// CHECK: arith.muli

// CHECK-LABEL: func.func @through_concat_and_pad(
// CHECK-COUNT-3: tensor.extract_slice
func.func @through_concat_and_pad(%a: tensor<2xf32>, %b: tensor<3xf32>, %edge: f32) -> tensor<7xf32> {
  %p = arith.addf %a, %a : tensor<2xf32>
  %q = arith.mulf %b, %b : tensor<3xf32>
  %both = tensor.concat dim(0) %p, %q : (tensor<2xf32>, tensor<3xf32>) -> tensor<5xf32>
  %padded = tensor.pad %both low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %edge : f32
  } : tensor<5xf32> to tensor<7xf32>
  return %padded : tensor<7xf32>
}

// CHECK-LABEL: func.func @through_branches(
// CHECK: linalg.fill {{.*}} outs(%arg3 :
// CHECK: else
// CHECK-NEXT: materialize_in_destination %arg0 in %arg3
func.func @through_branches(%a: tensor<4xf32>, %x: f32, %flag: i1) -> tensor<4xf32> {
  %r = scf.if %flag -> tensor<4xf32> {
    %empty = tensor.empty() : tensor<4xf32>
    %filled = linalg.fill ins(%x : f32) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
    scf.yield %filled : tensor<4xf32>
  } else {
    scf.yield %a : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// The argument's contents matter, so the loop starts from a copy.
// CHECK-LABEL: func.func @through_loop(
// CHECK: %[[START:.*]] = bufferization.materialize_in_destination %arg0 in %arg2
// CHECK-NEXT: iter_args(%[[STATE:.*]] = %[[START]])
// CHECK-NEXT: linalg.mul {{.*}} outs(%[[STATE]] :
func.func @through_loop(%a: tensor<4xf32>, %n: index) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%state = %a) -> tensor<4xf32> {
    %empty = tensor.empty() : tensor<4xf32>
    %next = linalg.mul ins(%state, %state : tensor<4xf32>, tensor<4xf32>) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
    scf.yield %next : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @returned_twice(
// CHECK-NEXT: %[[SUM:.*]] = linalg.generic {{.*}} outs(%arg1 :
// CHECK: materialize_in_destination %[[SUM]] in %arg2
func.func @returned_twice(%a: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %sum = arith.addf %a, %a : tensor<4xf32>
  return %sum, %sum : tensor<4xf32>, tensor<4xf32>
}
