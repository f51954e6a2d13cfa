// RUN: %guarded
// RUN: pydps check %s %t.guarded
// RUN: %drop-guard span_reaches_the_copy
// RUN: %unguarded
// RUN: not pydps check %s %t.unguarded | FileCheck %s
// CHECK: @main: differs

!m = memref<2x2xf32>

// After the early exit the argument must be as it was.
func.func @main(%a: !m, %out: !m, %flag: i1) {
  %t = memref.alloca() : !m
  linalg.add ins(%a, %a : !m, !m) outs(%t : !m)
  cf.cond_br %flag, ^exit, ^commit
^exit:
  return
^commit:
  memref.copy %t, %out : !m to !m
  return
}
