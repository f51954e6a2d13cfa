// RUN: %guarded
// RUN: pydps check %s %t.guarded
// RUN: %drop-guard argument_is_untouched
// RUN: %unguarded
// RUN: not pydps check %s %t.unguarded | FileCheck %s
// CHECK: @main: differs

!m = memref<2x2xf32>

// The producer reads the argument, through a view.
func.func @main(%a: !m) {
  %view = memref.transpose %a (i, j) -> (j, i) : !m to memref<2x2xf32, strided<[1, 2]>>
  %t = memref.alloc() : !m
  linalg.copy ins(%view : memref<2x2xf32, strided<[1, 2]>>) outs(%t : !m)
  memref.copy %t, %a : !m to !m
  memref.dealloc %t : !m
  return
}
