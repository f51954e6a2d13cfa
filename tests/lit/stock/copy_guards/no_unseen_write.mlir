// RUN: %guarded
// RUN: pydps check %s %t.guarded
// RUN: %drop-guard no_unseen_write
// RUN: %unguarded
// RUN: not pydps check %s %t.unguarded | FileCheck %s
// CHECK: @main: differs

!m = memref<2x2xf32>

// Another argument, which is the same buffer, changes while the temporary is still to be read.
func.func private @kernel(%x: f32, %out: !m, %other: !m) {
  %t = memref.alloc() : !m
  linalg.fill ins(%x : f32) outs(%t : !m)
  memref.copy %t, %out : !m to !m
  linalg.mul ins(%other, %other : !m, !m) outs(%other : !m)
  linalg.add ins(%t, %other : !m, !m) outs(%other : !m)
  memref.dealloc %t : !m
  return
}
func.func @main(%x: f32, %a: !m) {
  call @kernel(%x, %a, %a) : (f32, !m, !m) -> ()
  return
}
