// RUN: %guarded
// RUN: pydps check %s %t.guarded
// RUN: %drop-guard argument_does_not_escape
// RUN: %unguarded
// RUN: not pydps check %s %t.unguarded | FileCheck %s
// CHECK: @main: differs

!m = memref<2x2xf32>

// The producer may read the argument, under another name.
func.func @main(%a: !m, %out: !m, %flag: i1) {
  %pick = arith.select %flag, %a, %out : !m
  %t = memref.alloc() : !m
  linalg.transpose ins(%pick : !m) outs(%t : !m) permutation = [1, 0]
  memref.copy %t, %out : !m to !m
  memref.dealloc %t : !m
  return
}
