// RUN: pydps-opt %s --minimize-memory --explain -o %t 2>&1 | FileCheck %s --check-prefix=WHY
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t --minimize-memory
// RUN: pydps-opt %t --minimize-memory | diff %t -

// No op moves across one with effects, which might end the life of a tensor that it reads.
// WHY: the program keeps its order, and its workspace of 4.0 KiB
// WHY: note: what stops the next step: a tensor that is live there is used by an op that cannot be tiled, or that comes after one with unknown effects
// CHECK-NOT: scf.for
!square = tensor<32x32xf32>
func.func @main(%x: !square, %w: tensor<32xf32>, %log: memref<f32>) -> tensor<32xf32> {
  %zero = arith.constant 0.0 : f32
  %wide = tensor.empty() : !square
  %hidden = linalg.tanh ins(%x : !square) outs(%wide : !square) -> !square
  memref.store %zero, %log[] : memref<f32>
  %empty = tensor.empty() : tensor<32xf32>
  %start = linalg.fill ins(%zero : f32) outs(%empty : tensor<32xf32>) -> tensor<32xf32>
  %y = linalg.matvec ins(%hidden, %w : !square, tensor<32xf32>) outs(%start : tensor<32xf32>) -> tensor<32xf32>
  return %y : tensor<32xf32>
}
