func.func @main(%a: memref<?x4xf32>, %o: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %z = arith.constant 0.0 : f32
  %n = memref.dim %a, %c0 : memref<?x4xf32>
  linalg.fill ins(%z : f32) outs(%o : memref<4xf32>)
  scf.for %i = %c0 to %n step %c1 {
    %row = memref.subview %a[%i, 0] [1, 4] [1, 1] : memref<?x4xf32> to memref<4xf32, strided<[1], offset: ?>>
    memref.copy %row, %o : memref<4xf32, strided<[1], offset: ?>> to memref<4xf32>
  }
  return
}

// ----- differs: size 0 of argument 0 = 0

func.func @main(%a: memref<?x4xf32>, %o: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %z = arith.constant 0.0 : f32
  %n = memref.dim %a, %c0 : memref<?x4xf32>
  scf.for %i = %c0 to %n step %c1 {
    %row = memref.subview %a[%i, 0] [1, 4] [1, 1] : memref<?x4xf32> to memref<4xf32, strided<[1], offset: ?>>
    memref.copy %row, %o : memref<4xf32, strided<[1], offset: ?>> to memref<4xf32>
  }
  return
}
