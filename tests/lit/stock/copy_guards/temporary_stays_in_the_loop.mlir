// RUN: %guarded
// RUN: pydps check %s %t.guarded
// RUN: %drop-guard temporary_stays_in_the_loop
// RUN: %unguarded
// RUN: not pydps check %s %t.unguarded | FileCheck %s
// CHECK: @main: differs

!m = memref<?xf32>

// The loop never runs, so the sizes of the two may differ.
func.func @main(%x: f32, %out: !m) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %out, %c0 : !m
  %more = arith.addi %n, %c1 : index
  %t = memref.alloc(%more) : !m
  scf.for %i = %more to %n step %c1 {
    linalg.fill ins(%x : f32) outs(%t : !m)
    memref.copy %t, %out : !m to !m
  }
  // A zero that does not fold.
  %axis = arith.divui %n, %more : index
  %size = memref.dim %t, %axis : !m
  memref.dealloc %t : !m
  return %size : index
}
