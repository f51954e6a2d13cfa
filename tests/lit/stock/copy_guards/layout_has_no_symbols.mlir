// RUN: %guarded
// RUN: %drop-guard layout_has_no_symbols
// RUN: %unguarded
// RUN: not grep -q memref.copy %t.unguarded

!m = memref<4xf32, strided<[?]>>

// The two have one type, but not one layout: all elements of the temporary are the same one.
func.func @main(%a: memref<4xf32>, %out: !m) {
  %c0 = arith.constant 0 : index
  %t = memref.alloc()[%c0] : !m
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : !m)
  memref.copy %t, %out : !m to !m
  memref.dealloc %t : !m
  return
}
