// The temporary changes after it is copied out. The next row's copy does not mend that.
!row = memref<4xf32, strided<[1], offset: ?>>
func.func @main(%a: memref<4xf32>, %out: memref<4x4xf32>, %sum: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  cf.br ^head(%c0 : index)
^head(%i: index):
  %row = memref.subview %out[%i, 0] [1, 4] [1, 1] : memref<4x4xf32> to !row
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  memref.copy %t, %row : memref<4xf32> to !row
  %goes_on = arith.cmpi ult, %i, %c3 : index
  cf.cond_br %goes_on, ^body, ^end
^body:
  linalg.mul ins(%t, %t : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  linalg.add ins(%t, %sum : memref<4xf32>, memref<4xf32>) outs(%sum : memref<4xf32>)
  %next = arith.addi %i, %c1 : index
  cf.br ^head(%next : index)
^end:
  return
}
