// RUN: pydps-opt %s --allow-unregistered-dialect -o %t
// RUN: FileCheck %s --input-file=%t

// The op's result may be its operand's buffer, which therefore lives until the product.
// CHECK-LABEL: func.func @between_known_ops(
// CHECK: %[[SUM:.*]] = memref.alloc
// CHECK-NEXT: linalg.add {{.*}} outs(%[[SUM]] :
// CHECK-NEXT: %[[IN:.*]] = bufferization.to_tensor %[[SUM]]
// CHECK-NEXT: %[[OUT:.*]] = "my.op"(%[[IN]])
// CHECK-NEXT: %[[BUFFER:.*]] = bufferization.to_buffer %[[OUT]]
// CHECK-NEXT: linalg.mul ins(%[[BUFFER]], %arg0 : {{.*}}) outs(%arg1 :
// CHECK-NEXT: memref.dealloc %[[SUM]]
// CHECK-NEXT: return
func.func @between_known_ops(%a: tensor<4xf32>) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %s = linalg.add ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %u = "my.op"(%s) : (tensor<4xf32>) -> tensor<4xf32>
  %r = linalg.mul ins(%u, %a : tensor<4xf32>, tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @result_is_no_destination(
// CHECK-NOT: memref.copy
// CHECK: linalg.add {{.*}} outs(%arg1 :
func.func @result_is_no_destination(%a: tensor<4xf32>) -> tensor<4xf32> {
  %u = "my.op"() : () -> tensor<4xf32>
  %r = linalg.add ins(%u, %a : tensor<4xf32>, tensor<4xf32>) outs(%u : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}
