// flags: --identity-layouts
// visible only in the IR
// The producer would get a strided buffer.
!window = memref<4xf32, strided<[2]>>
func.func @main(%a: memref<4xf32>, %target: memref<8xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %window = memref.subview %target[0] [4] [2] : memref<8xf32> to !window
  memref.copy %t, %window : memref<4xf32> to !window
  return
}
