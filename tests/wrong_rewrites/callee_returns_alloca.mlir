func.func private @make(%x: f32) -> memref<4xf32> {
  %t = memref.alloc() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<4xf32>)
  return %t : memref<4xf32>
}
func.func @main(%x: f32, %o: memref<4xf32>) {
  %r = call @make(%x) : (f32) -> memref<4xf32>
  memref.copy %r, %o : memref<4xf32> to memref<4xf32>
  memref.dealloc %r : memref<4xf32>
  return
}

// ----- differs: memory that was never written

func.func private @make(%x: f32) -> memref<4xf32> {
  %t = memref.alloca() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<4xf32>)
  return %t : memref<4xf32>
}
func.func @main(%x: f32, %o: memref<4xf32>) {
  %r = call @make(%x) : (f32) -> memref<4xf32>
  memref.copy %r, %o : memref<4xf32> to memref<4xf32>
  return
}
