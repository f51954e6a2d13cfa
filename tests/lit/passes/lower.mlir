// RUN: %run-passes %s --pass='lower' | FileCheck %s

// Only the functions that the survey has annotated are lowered.
// CHECK: @annotated(
// CHECK: linalg.generic
// CHECK: @other(
// CHECK-NEXT: arith.addf
!t = tensor<4xf32>
func.func @annotated(%a: !t) -> !t attributes {pydps.tmp.on_tensors, pydps.tmp.elementwise} {
  %sum = arith.addf %a, %a : !t
  return %sum : !t
}
func.func @other(%a: !t) -> !t {
  %sum = arith.addf %a, %a : !t
  return %sum : !t
}
