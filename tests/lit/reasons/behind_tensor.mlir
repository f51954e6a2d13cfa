// RUN: pydps-opt %s --allow-unregistered-dialect --explain -o %t 2>&1 | FileCheck %s

// CHECK: behind_tensor.mlir:[[@LINE+11]]:3: remark: copy of {{.*}} stays: a tensor is made from the buffer [behind-tensor]
// CHECK-NEXT: memref.copy %t, %out{{.*[[:space:]]+}}^
// CHECK-NEXT: behind_tensor.mlir:[[@LINE+7]]:12: note: the tensor is made here
// CHECK-NEXT: %value = bufferization.to_tensor %t{{.*[[:space:]]+}}^
// CHECK-NEXT: behind_tensor.mlir:[[@LINE+7]]:3: note: what would help: lower the ops that cannot be bufferized first

func.func @main(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %value = bufferization.to_tensor %t : memref<4xf32> to tensor<4xf32>
  "my.print"(%value) : (tensor<4xf32>) -> ()
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}
