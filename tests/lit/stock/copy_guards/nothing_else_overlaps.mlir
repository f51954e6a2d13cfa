// RUN: %guarded
// RUN: pydps check %s %t.guarded
// RUN: %drop-guard nothing_else_overlaps
// RUN: %unguarded
// RUN: not pydps check %s %t.unguarded | FileCheck %s
// CHECK: @main: differs

!m = memref<2x2xf32>

// A caller passes one buffer twice.
func.func private @flip(%from: !m, %to: !m) {
  %t = memref.alloc() : !m
  linalg.transpose ins(%from : !m) outs(%t : !m) permutation = [1, 0]
  memref.copy %t, %to : !m to !m
  memref.dealloc %t : !m
  return
}
func.func @main(%a: !m) {
  call @flip(%a, %a) : (!m, !m) -> ()
  return
}
