// RUN: %guarded
// RUN: pydps check %s %t.guarded
// RUN: %drop-guard target_is_an_argument
// RUN: %unguarded
// RUN: not pydps check %s %t.unguarded | FileCheck %s
// CHECK: @main: differs

!m = memref<2x2xf32>

// The target is carried by the loop, and is the input.
func.func @main(%a: !m) {
  %last = affine.for %i = 0 to 1 iter_args(%same = %a) -> !m {
    %t = memref.alloc() : !m
    linalg.transpose ins(%a : !m) outs(%t : !m) permutation = [1, 0]
    memref.copy %t, %same : !m to !m
    memref.dealloc %t : !m
    affine.yield %a : !m
  }
  return
}
