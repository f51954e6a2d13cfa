// RUN: pydps-opt %s --fuse-elementwise -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// The result is the argument on both paths, so it is dropped.
// CHECK-LABEL: func.func @argument_through_a_branch(
// CHECK-SAME: %arg1: memref<4xf32> {pydps.returned = [0]}) {
// CHECK-NEXT: return{{$}}
func.func @argument_through_a_branch(%c: i1, %a: tensor<4xf32>) -> tensor<4xf32> {
  %r = scf.if %c -> tensor<4xf32> {
    scf.yield %a : tensor<4xf32>
  } else {
    scf.yield %a : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// The destination is an argument that must not change, so the result goes to an out-param.
// CHECK-LABEL: func.func @materialized_in_an_argument(
// CHECK-NEXT: linalg.add {{.*}} outs(%arg2 :
func.func @materialized_in_an_argument(%a: tensor<4xf32>, %d: tensor<4xf32>) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %y = linalg.add ins(%a, %d : tensor<4xf32>, tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %m = bufferization.materialize_in_destination %y in %d : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %m : tensor<4xf32>
}
