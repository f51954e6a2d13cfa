// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --implicit-check-not=memref.alloc < %t
// RUN: pydps check %s %t

// Each slice drops one axis of size 1 and keeps another. With a stride on those, MLIR cannot tell
// from the type of a subview which one went, so the subview keeps both.

// CHECK-LABEL: func.func @read
// CHECK: memref.subview {{.*}} to memref<1x1x1xf32,
func.func @read(%x: tensor<3x17x4xf32>) -> tensor<1x1xf32> {
  %part = tensor.extract_slice %x[1, 5, 2] [1, 1, 1] [2, 1, 2] : tensor<3x17x4xf32> to tensor<1x1xf32>
  return %part : tensor<1x1xf32>
}

// CHECK-LABEL: func.func @write
// CHECK: memref.subview {{.*}} to memref<1x1x2xf32,
func.func @write(%x: tensor<3x5x4xf32>, %part: tensor<1x2xf32>) -> tensor<3x5x4xf32> {
  %r = tensor.insert_slice %part into %x[1, 3, 1] [1, 1, 2] [2, 3, 2] : tensor<1x2xf32> into tensor<3x5x4xf32>
  return %r : tensor<3x5x4xf32>
}

// CHECK-LABEL: func.func @write_in_parallel
// CHECK: memref.subview {{.*}} to memref<1x1x2xf32,
func.func @write_in_parallel(%x: tensor<3x5x4xf32>, %part: tensor<1x2xf32>) -> tensor<3x5x4xf32> {
  %r = scf.forall (%i) in (3) shared_outs(%shared = %x) -> tensor<3x5x4xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %shared[%i, 3, 1] [1, 1, 2] [2, 3, 2] : tensor<1x2xf32> into tensor<3x5x4xf32>
    }
  }
  return %r : tensor<3x5x4xf32>
}
