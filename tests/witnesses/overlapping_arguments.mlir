// A call passes one buffer twice.
!square = memref<3x3xf32>
func.func private @flip(%from: !square, %to: !square) {
  %t = memref.alloc() : !square
  linalg.transpose ins(%from : !square) outs(%t : !square) permutation = [1, 0]
  memref.copy %t, %to : !square to !square
  return
}
func.func @main(%a: !square) {
  call @flip(%a, %a) : (!square, !square) -> ()
  return
}
