// RUN: %run-passes %s --pass='settle wrapped buffers' | FileCheck %s

// The tensor is used after its buffer is freed, so it reads a copy.
// CHECK: %[[COPY:.*]] = bufferization.alloc_tensor() copy(
// CHECK-NEXT: memref.dealloc
// CHECK-NEXT: tensor.extract %[[COPY]]
!m = memref<4xf32>
!t = tensor<4xf32>
func.func @f(%a: !m, %i: index) -> f32 {
  %wrapped = bufferization.to_tensor %a restrict : !m to !t
  memref.dealloc %a : !m
  %x = tensor.extract %wrapped[%i] : !t
  return %x : f32
}
