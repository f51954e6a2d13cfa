// RUN: pydps-opt %s --allow-unregistered-dialect -o %t
// RUN: FileCheck %s --input-file=%t

// %z may be the buffer of %y, so %w cannot be computed there.
// CHECK-LABEL: func.func @unknown_op_may_return_its_operand(
// CHECK: bufferization.to_tensor %[[Y:[a-z_0-9]+]]
// CHECK-NOT: outs(%[[Y]]
// CHECK: memref.dealloc %[[Y]]
func.func @unknown_op_may_return_its_operand(%a: tensor<4xf32>) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %y = linalg.add ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %z = "my.identity"(%y) : (tensor<4xf32>) -> tensor<4xf32>
  %w = linalg.add ins(%y, %a : tensor<4xf32>, tensor<4xf32>) outs(%y : tensor<4xf32>) -> tensor<4xf32>
  %f = tensor.empty() : tensor<4xf32>
  %r = linalg.add ins(%z, %w : tensor<4xf32>, tensor<4xf32>) outs(%f : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// A function whose address is taken stays on tensors, so its results cannot leak.
// CHECK-LABEL: func.func private @double(
// CHECK-SAME: -> tensor<4xf32>
// CHECK-NOT: memref.alloc
func.func private @double(%a: tensor<4xf32>) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %t = linalg.add ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  return %t : tensor<4xf32>
}
func.func @indirect_call(%a: tensor<4xf32>) -> tensor<4xf32> {
  %f = func.constant @double : (tensor<4xf32>) -> tensor<4xf32>
  %r = func.call_indirect %f(%a) : (tensor<4xf32>) -> tensor<4xf32>
  %s = call @double(%r) : (tensor<4xf32>) -> tensor<4xf32>
  return %s : tensor<4xf32>
}
