// RUN: pydps-opt %s --args-may-alias -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// An argument with this tag overlaps nothing, whatever the flags.
// CHECK-LABEL: func.func @bufferize_result(
// CHECK-NEXT: linalg.transpose {{.*}} outs(%arg1 :
// CHECK-NEXT: return
func.func @bufferize_result(%a: memref<4x4xf32>, %out: memref<4x4xf32> {bufferize.result}) {
  %t = memref.alloc() : memref<4x4xf32>
  linalg.transpose ins(%a : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
  memref.copy %t, %out : memref<4x4xf32> to memref<4x4xf32>
  memref.dealloc %t : memref<4x4xf32>
  return
}
