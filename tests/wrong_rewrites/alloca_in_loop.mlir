func.func @main(%x: f32, %o: memref<4096xf32>) {
  %t = memref.alloca() : memref<4096xf32>
  affine.for %i = 0 to 2000 {
    linalg.fill ins(%x : f32) outs(%t : memref<4096xf32>)
    linalg.add ins(%t, %o : memref<4096xf32>, memref<4096xf32>) outs(%o : memref<4096xf32>)
  }
  return
}

// ----- differs: bytes of stack

func.func @main(%x: f32, %o: memref<4096xf32>) {
  affine.for %i = 0 to 2000 {
    %t = memref.alloca() : memref<4096xf32>
    linalg.fill ins(%x : f32) outs(%t : memref<4096xf32>)
    linalg.add ins(%t, %o : memref<4096xf32>, memref<4096xf32>) outs(%o : memref<4096xf32>)
  }
  return
}
