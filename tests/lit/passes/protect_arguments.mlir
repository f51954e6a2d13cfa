// RUN: %run-passes %s --pass='protect arguments' --emit=tensor | FileCheck %s

// Only an argument that One-Shot Bufferize might overwrite needs the attribute.
// CHECK: @f(%arg0: tensor<4xf32>, %arg1: tensor<4xf32> {bufferization.writable = false})
!t = tensor<4xf32>
func.func @f(%read: !t, %updated: !t) -> !t {
  %sum = linalg.add ins(%read, %updated : !t, !t) outs(%updated : !t) -> !t
  return %sum : !t
}
