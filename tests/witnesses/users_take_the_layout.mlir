// The producer writes through a flat view, which a window with gaps does not have.
!window = memref<2x3xf32, strided<[5, 1]>>
func.func @main(%a: memref<6xf32>, %target: memref<4x5xf32>) {
  %t = memref.alloc() : memref<2x3xf32>
  %flat = memref.collapse_shape %t [[0, 1]] : memref<2x3xf32> into memref<6xf32>
  linalg.add ins(%a, %a : memref<6xf32>, memref<6xf32>) outs(%flat : memref<6xf32>)
  %window = memref.subview %target[0, 0] [2, 3] [1, 1] : memref<4x5xf32> to !window
  memref.copy %t, %window : memref<2x3xf32> to !window
  return
}
