// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// A forall on tensors may hold an allocation that is never freed.
// CHECK-LABEL: func.func @buffers_in_a_forall(
// CHECK-NOT: tensor<
func.func @buffers_in_a_forall(%a: tensor<4xf32>, %init: tensor<4x4xf32>, %x: f32) -> tensor<4x4xf32> {
  %r = scf.forall (%i) in (4) shared_outs(%out = %init) -> tensor<4x4xf32> {
    %t = memref.alloc() : memref<4xf32>
    memref.store %x, %t[%i] : memref<4xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %a into %out[%i, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<4x4xf32>
    }
  }
  return %r : tensor<4x4xf32>
}
