// The result is a window, and the caller reaches the whole allocation through it.
!whole = memref<8xf32>
!window = memref<4xf32, strided<[1], offset: 2>>
func.func private @middle(%a: !whole) -> !window {
  %t = memref.alloc() : !whole
  linalg.add ins(%a, %a : !whole, !whole) outs(%t : !whole)
  %window = memref.subview %t[2] [4] [1] : !whole to !window
  return %window : !window
}
func.func @main(%a: !whole, %seen: !whole) {
  %window = call @middle(%a) : (!whole) -> !window
  %whole = memref.reinterpret_cast %window to offset: [0], sizes: [8], strides: [1] : !window to !whole
  linalg.add ins(%whole, %whole : !whole, !whole) outs(%seen : !whole)
  memref.dealloc %whole : !whole
  return
}
