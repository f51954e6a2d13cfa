// The window is in bounds only where the guard holds, and the producer always runs.
!buffer = memref<4xf32>
!window = memref<4xf32, strided<[1], offset: ?>>
func.func @main(%a: !buffer, %n: index, %sum: !buffer) {
  %c4 = arith.constant 4 : index
  %offset = arith.muli %n, %c4 : index
  %large = memref.alloca() : memref<8xf32>
  %t = memref.alloc() : !buffer
  linalg.add ins(%a, %a : !buffer, !buffer) outs(%t : !buffer)
  linalg.add ins(%t, %sum : !buffer, !buffer) outs(%sum : !buffer)
  %fits = arith.cmpi ule, %offset, %c4 : index
  scf.if %fits {
    %window = memref.subview %large[%offset] [4] [1] : memref<8xf32> to !window
    memref.copy %t, %window : !buffer to !window
    linalg.add ins(%window, %sum : !window, !buffer) outs(%sum : !buffer)
  }
  return
}
