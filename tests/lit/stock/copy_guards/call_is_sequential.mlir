// RUN: %guarded
// RUN: pydps check %s %t.guarded
// RUN: %drop-guard call_is_sequential
// RUN: %unguarded
// RUN: not pydps check %s %t.unguarded | FileCheck %s
// CHECK: @main: differs

!m = memref<2x2xf32>

// The call passes a block argument that is the other operand.
func.func private @flip(%from: !m, %to: !m) {
  %t = memref.alloc() : !m
  linalg.transpose ins(%from : !m) outs(%t : !m) permutation = [1, 0]
  memref.copy %t, %to : !m to !m
  memref.dealloc %t : !m
  return
}
func.func @main(%a: !m) {
  %true = arith.constant true
  %false = arith.constant false
  %last = scf.while (%go = %true) : (i1) -> !m {
    scf.condition(%go) %a : !m
  } do {
  ^bb0(%same: !m):
    func.call @flip(%a, %same) : (!m, !m) -> ()
    scf.yield %false : i1
  }
  return
}
