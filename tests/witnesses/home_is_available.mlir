// Where the result goes depends on the result.
!window = memref<2xindex, strided<[1], offset: ?>>
func.func @main(%n: index, %target: memref<8xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = memref.alloc() : memref<2xindex>
  memref.store %n, %t[%c0] : memref<2xindex>
  memref.store %n, %t[%c1] : memref<2xindex>
  %offset = memref.load %t[%c0] : memref<2xindex>
  %window = memref.subview %target[%offset] [2] [1] : memref<8xindex> to !window
  memref.copy %t, %window : memref<2xindex> to !window
  return
}
