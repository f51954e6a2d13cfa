// The loops transpose.
!square = memref<4x4xf32>
func.func @main(%a: !square, %out: !square) {
  %t = memref.alloc() : !square
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      %x = affine.load %a[%j, %i] : !square
      affine.store %x, %t[%i, %j] : !square
    }
  }
  linalg.add ins(%t, %out : !square, !square) outs(%out : !square)
  return
}
