func.func @main(%a: tensor<16xi8>) -> tensor<16xi8> {
  %z = arith.constant dense<0> : tensor<16xi8>
  %r = arith.maxsi %a, %z : tensor<16xi8>
  return %r : tensor<16xi8>
}

// ----- differs: tensor argument 0 is overwritten

func.func @main(%a: memref<16xi8>, %o: memref<16xi8> {pydps.result = 0}) {
  %z = arith.constant 0 : i8
  affine.for %i = 0 to 16 {
    %x = affine.load %a[%i] : memref<16xi8>
    %y = arith.maxsi %x, %z : i8
    affine.store %y, %a[%i] : memref<16xi8>
  }
  memref.copy %a, %o : memref<16xi8> to memref<16xi8>
  return
}
