// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// The tensor is the buffer, so it has what is stored before its first use.
// CHECK-LABEL: func.func @filled_later(
// CHECK-NOT: memref.alloc
// CHECK: return
// >>> filled_later([1, 2, 3, 4], 9.0)
// [1.0, 2.0, 9.0, 4.0]
func.func @filled_later(%a: tensor<4xf32>, %x: f32) -> tensor<4xf32> {
  %c2 = arith.constant 2 : index
  %in = bufferization.to_buffer %a : tensor<4xf32> to memref<4xf32>
  %m = memref.alloc() : memref<4xf32>
  memref.copy %in, %m : memref<4xf32> to memref<4xf32>
  %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  memref.store %x, %m[%c2] : memref<4xf32>
  return %t : tensor<4xf32>
}

// >>> freed_before_its_last_use(2.0)
// [2.0, 2.0, 2.0, 2.0]
func.func @freed_before_its_last_use(%x: f32) -> tensor<4xf32> {
  %m = memref.alloc() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
  %t = bufferization.to_tensor %m restrict : memref<4xf32> to tensor<4xf32>
  %true = arith.constant true
  bufferization.dealloc (%m : memref<4xf32>) if (%true)
  return %t : tensor<4xf32>
}
