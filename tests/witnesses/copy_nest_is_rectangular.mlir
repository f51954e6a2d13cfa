// The row that is read depends on the column, though not linearly.
!square = memref<4x4xf32>
func.func @main(%a: !square, %out: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %t = memref.alloc() : memref<4xf32>
  scf.for %i = %c0 to %c4 step %c1 {
    %row = arith.andi %i, %c1 : index
    %x = memref.load %a[%row, %i] : !square
    memref.store %x, %t[%i] : memref<4xf32>
  }
  linalg.add ins(%t, %out : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  return
}
