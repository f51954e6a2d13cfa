// RUN: %guarded
// RUN: pydps check %s %t.guarded
// RUN: %drop-guard elements_are_distinct
// RUN: %unguarded
// RUN: not pydps check %s %t.unguarded | FileCheck %s
// CHECK: @main: differs

!m = memref<2x2xf32>

// The rows of the argument overlap, so an element would be doubled twice.
func.func @main(%x: f32, %out: memref<2x2xf32, strided<[1, 1]>>) {
  %t = memref.alloc() : !m
  linalg.fill ins(%x : f32) outs(%t : !m)
  linalg.add ins(%t, %t : !m, !m) outs(%t : !m)
  memref.copy %t, %out : !m to memref<2x2xf32, strided<[1, 1]>>
  memref.dealloc %t : !m
  return
}
