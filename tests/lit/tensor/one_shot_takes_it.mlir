// RUN: pydps-opt %s --emit=tensor -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t
// RUN: pydps-opt %t --emit=tensor | diff %t -
// RUN: %mlir-opt %t -o /dev/null --one-shot-bufferize="bufferize-function-boundaries \
// RUN:   function-boundary-type-conversion=identity-layout-map"

// One-Shot Bufferize takes these programs, so it must take the output. A second run changes nothing.

// The loop must yield the buffer that it received.
// CHECK-LABEL: func.func @call_in_loop(
// CHECK: iter_args(%[[STATE:.*]] =
// CHECK: %[[NEW:.*]] = func.call @step(
// CHECK-NEXT: linalg.copy {{.*}} ins(%[[NEW]] : {{.*}} outs(%[[STATE]] :
func.func private @step(%s: tensor<4xf32>, %a: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.add ins(%s, %a : tensor<4xf32>, tensor<4xf32>) outs(%s : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}
func.func @call_in_loop(%s0: tensor<4xf32>, %a: tensor<4xf32>, %n: index) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%s = %s0) -> tensor<4xf32> {
    %next = func.call @step(%s, %a) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
    scf.yield %next : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @recursion(
// CHECK: %[[OWN:.*]] = tensor.empty
// CHECK-NEXT: func.call @recursion(%arg0, %false, %[[OWN]])
func.func @recursion(%a: tensor<4xf32>, %p: i1) -> tensor<4xf32> {
  %false = arith.constant false
  %r = scf.if %p -> tensor<4xf32> {
    %x = func.call @recursion(%a, %false) : (tensor<4xf32>, i1) -> tensor<4xf32>
    scf.yield %x : tensor<4xf32>
  } else {
    scf.yield %a : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @dead_destination(
// CHECK-NOT: linalg.add
// CHECK: return
func.func @dead_destination(%a: tensor<4xf32>) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %x = linalg.add ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  %r = linalg.exp ins(%a : tensor<4xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>
  %f = arith.negf %r : tensor<4xf32>
  return %f : tensor<4xf32>
}

// The argument becomes read-only, and One-Shot would not copy the elements that the mask skips.
// CHECK-LABEL: func.func @masked_write_to_argument(
// CHECK: bufferization.alloc_tensor() copy(%arg0)
func.func @masked_write_to_argument(%a: tensor<4xf32>, %i: index) -> f32 {
  %c0 = arith.constant 0 : index
  %v = arith.constant dense<7.0> : vector<4xf32>
  %m = vector.constant_mask [2] : vector<4xi1>
  %r = vector.mask %m { vector.transfer_write %v, %a[%c0] {in_bounds = [true]} : vector<4xf32>, tensor<4xf32> } : vector<4xi1> -> tensor<4xf32>
  %x = tensor.extract %r[%i] : tensor<4xf32>
  return %x : f32
}
