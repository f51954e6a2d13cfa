// RUN: %guarded
// RUN: pydps check %s %t.guarded
// RUN: %drop-guard call_passes_distinct_buffers
// RUN: %unguarded
// RUN: not pydps check %s %t.unguarded | FileCheck %s
// CHECK: @main: differs

!m = memref<2x2xf32>

// The caller passes a buffer and a view of it.
func.func private @flip(%from: !m, %to: !m) {
  %t = memref.alloc() : !m
  linalg.transpose ins(%from : !m) outs(%t : !m) permutation = [1, 0]
  memref.copy %t, %to : !m to !m
  memref.dealloc %t : !m
  return
}
func.func @main(%a: memref<4xf32>) {
  %one = memref.expand_shape %a [[0, 1]] output_shape [2, 2] : memref<4xf32> into !m
  %other = memref.expand_shape %a [[0, 1]] output_shape [2, 2] : memref<4xf32> into !m
  call @flip(%one, %other) : (!m, !m) -> ()
  return
}
