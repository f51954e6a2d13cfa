// RUN: %guarded
// RUN: pydps check %s %t.guarded
// RUN: %drop-guard alignment_is_not_relied_on
// RUN: %unguarded
// RUN: not pydps check %s %t.unguarded | FileCheck %s
// CHECK: @main: differs

// The argument has only the alignment of its elements.
func.func @main(%x: f32, %out: memref<f32>) {
  %t = memref.alloc() {alignment = 64} : memref<f32>
  memref.store %x, %t[] {alignment = 64} : memref<f32>
  memref.copy %t, %out : memref<f32> to memref<f32>
  memref.dealloc %t : memref<f32>
  return
}
