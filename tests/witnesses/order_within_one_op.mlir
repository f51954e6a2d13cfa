// A transpose cannot work in place.
!square = memref<3x3xf32>
func.func @main(%a: !square) {
  %t = memref.alloc() : !square
  linalg.transpose ins(%a : !square) outs(%t : !square) permutation = [1, 0]
  memref.copy %t, %a : !square to !square
  return
}
