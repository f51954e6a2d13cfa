// RUN: %run-passes %s --pass='respell tensor ops' | FileCheck %s

// A script spells the pad, and PDLL the poison and the reshape. No constant is repeated.
// CHECK: %[[ZERO:.*]] = arith.constant
// CHECK-NEXT: %[[EMPTY:.*]] = tensor.empty() : tensor<6xf32>
// CHECK-NEXT: %[[FILLED:.*]] = linalg.fill ins(%[[ZERO]] : f32) outs(%[[EMPTY]]
// CHECK-NEXT: %[[PADDED:.*]] = tensor.insert_slice %arg0 into %[[FILLED]][1] [4] [1]
// CHECK-NEXT: %[[UNDEFINED:.*]] = tensor.empty() : tensor<4xf32>
// CHECK-NEXT: return %[[PADDED]], %[[UNDEFINED]], %arg0
!t = tensor<4xf32>
func.func @f(%a: !t, %shape: tensor<1xindex>) -> (tensor<6xf32>, !t, !t) attributes {pydps.tmp.gets_buffers} {
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %a low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : !t to tensor<6xf32>
  %undefined = ub.poison : !t
  %same = tensor.reshape %a(%shape) : (!t, tensor<1xindex>) -> !t
  return %padded, %undefined, %same : tensor<6xf32>, !t, !t
}
