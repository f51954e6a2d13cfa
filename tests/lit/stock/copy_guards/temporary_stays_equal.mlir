// RUN: %guarded
// RUN: pydps check %s %t.guarded
// RUN: %drop-guard temporary_stays_equal
// RUN: %unguarded
// RUN: not pydps check %s %t.unguarded | FileCheck %s
// CHECK: @main: differs

!m = memref<2x2xf32>

// The temporary is written again after the copy.
func.func @main(%a: !m, %out: !m) {
  %t = memref.alloc() : !m
  linalg.add ins(%a, %a : !m, !m) outs(%t : !m)
  memref.copy %t, %out : !m to !m
  linalg.mul ins(%t, %a : !m, !m) outs(%t : !m)
  memref.dealloc %t : !m
  return
}
