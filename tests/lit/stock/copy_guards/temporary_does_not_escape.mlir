// RUN: %guarded
// RUN: pydps check %s %t.guarded
// RUN: %drop-guard temporary_does_not_escape
// RUN: %unguarded
// RUN: not pydps check %s %t.unguarded | FileCheck %s
// CHECK: @main: differs

!m = memref<2x2xf32>

// The temporary changes after the copy, under another name.
func.func @main(%a: !m, %b: !m, %out: !m, %flag: i1) {
  %t = memref.alloc() : !m
  %pick = arith.select %flag, %t, %b : !m
  linalg.add ins(%a, %a : !m, !m) outs(%t : !m)
  memref.copy %t, %out : !m to !m
  linalg.mul ins(%a, %a : !m, !m) outs(%pick : !m)
  memref.dealloc %t : !m
  return
}
