// RUN: %guarded
// RUN: pydps check %s %t.guarded
// RUN: %drop-guard copy_is_unconditional
// RUN: %unguarded
// RUN: not pydps check %s %t.unguarded | FileCheck %s
// CHECK: @main: differs

!m = memref<2x2xf32>

// The branch that writes the temporary does not copy it.
func.func @main(%a: !m, %out: !m, %flag: i1) {
  %t = memref.alloc() : !m
  scf.if %flag {
    linalg.mul ins(%a, %a : !m, !m) outs(%t : !m)
  } else {
    linalg.add ins(%a, %a : !m, !m) outs(%t : !m)
    memref.copy %t, %out : !m to !m
  }
  memref.dealloc %t : !m
  return
}
