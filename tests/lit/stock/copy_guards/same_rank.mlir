// RUN: %guarded
// RUN: %drop-guard same_rank
// RUN: not %unguarded 2>&1 | FileCheck %s
// CHECK: error: 'linalg.add' op

!m = memref<2x2xf32>

// The copy never runs, and its producer would not verify on another rank.
func.func @main(%a: !m, %out: memref<4xf32>, %never: i1) {
  scf.if %never {
    %t = memref.alloc() : !m
    linalg.add ins(%a, %a : !m, !m) outs(%t : !m)
    %unranked = memref.cast %t : !m to memref<*xf32>
    memref.copy %unranked, %out : memref<*xf32> to memref<4xf32>
    memref.dealloc %t : !m
  }
  return
}
