// RUN: %run-passes %s --pass='tensor destinations' --emit=tensor | FileCheck %s

// The result gets an argument, and is computed from that.
// CHECK: %arg1: tensor<4xf32> {bufferization.writable = true, pydps.result = 0 : i64}
// CHECK-NEXT: linalg.fill {{.*}} outs(%arg1
!t = tensor<4xf32>
func.func @f(%x: f32) -> !t {
  %empty = tensor.empty() : !t
  %filled = linalg.fill ins(%x : f32) outs(%empty : !t) -> !t
  return %filled : !t
}
