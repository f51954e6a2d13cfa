// RUN: %guarded
// RUN: pydps check %s %t.guarded
// RUN: %drop-guard copy_is_sequential
// RUN: %unguarded
// RUN: not pydps check %s %t.unguarded | FileCheck %s
// CHECK: @main: differs

!m = memref<2x2xf32>

// The target is a block argument of an op that the guards do not follow, and is the input.
func.func @main(%a: !m) {
  %true = arith.constant true
  %false = arith.constant false
  %last = scf.while (%go = %true) : (i1) -> !m {
    scf.condition(%go) %a : !m
  } do {
  ^bb0(%same: !m):
    %t = memref.alloc() : !m
    linalg.transpose ins(%a : !m) outs(%t : !m) permutation = [1, 0]
    memref.copy %t, %same : !m to !m
    memref.dealloc %t : !m
    scf.yield %false : i1
  }
  return
}
