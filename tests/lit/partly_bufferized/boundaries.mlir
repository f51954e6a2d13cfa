// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// CHECK-LABEL: func.func @tensor_is_not_writable(
// CHECK-NEXT: linalg.add ins(%arg0, %arg0 : {{.*}}) outs(%arg1 :
// CHECK-NEXT: return
func.func @tensor_is_not_writable(%a: memref<4xf32>) -> tensor<4xf32> {
  %x = bufferization.to_tensor %a restrict : memref<4xf32> to tensor<4xf32>
  %r = linalg.add ins(%x, %x : tensor<4xf32>, tensor<4xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @without_restrict(
// CHECK-NEXT: linalg.add ins(%arg0, %arg0 : {{.*}}) outs(%arg1 :
// CHECK-NEXT: return
func.func @without_restrict(%a: memref<4xf32>) -> tensor<4xf32> {
  %x = bufferization.to_tensor %a : memref<4xf32> to tensor<4xf32>
  %r = linalg.add ins(%x, %x : tensor<4xf32>, tensor<4xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @behind_to_buffer(
// CHECK: memref.copy %arg0, %alloc
// CHECK-NEXT: linalg.mul {{.*}} outs(%alloc :
func.func @behind_to_buffer(%a: tensor<4xf32>, %out: memref<4xf32>) {
  %m = bufferization.to_buffer %a read_only : tensor<4xf32> to memref<4xf32>
  %t = memref.alloc() : memref<4xf32>
  memref.copy %m, %t : memref<4xf32> to memref<4xf32>
  linalg.mul ins(%t, %t : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  linalg.add ins(%t, %out : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %t : memref<4xf32>
  return
}
