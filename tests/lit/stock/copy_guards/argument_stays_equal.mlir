// RUN: %guarded
// RUN: pydps check %s %t.guarded
// RUN: %drop-guard argument_stays_equal
// RUN: %unguarded
// RUN: not pydps check %s %t.unguarded | FileCheck %s
// CHECK: @main: differs

!m = memref<2x2xf32>

// The argument changes while the temporary is still to be read.
func.func @main(%a: !m, %out: !m) {
  %t = memref.alloc() : !m
  linalg.add ins(%a, %a : !m, !m) outs(%t : !m)
  memref.copy %t, %out : !m to !m
  linalg.mul ins(%a, %a : !m, !m) outs(%out : !m)
  linalg.add ins(%t, %t : !m, !m) outs(%a : !m)
  memref.dealloc %t : !m
  return
}
