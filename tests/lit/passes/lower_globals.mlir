// RUN: %run-passes %s --pass='lower globals' | FileCheck %s

// A load is a copy of the buffer, and a store goes into it.
// CHECK: memref.global "private" @g
// CHECK: memref.get_global @g
// CHECK: bufferization.alloc_tensor() copy(
// CHECK: bufferization.materialize_in_destination %arg0 in writable
!t = tensor<4xf32>
ml_program.global private mutable @g(dense<0.0> : !t) : !t
func.func @swap(%new: !t) -> !t {
  %old = ml_program.global_load @g : !t
  ml_program.global_store @g = %new : !t
  return %old : !t
}
