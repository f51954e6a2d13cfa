// Nothing would free %t once it is copied out.
func.func @main(%a: memref<4xf32>, %x: f32) -> memref<4xf32> {
  %box = memref.alloca() : memref<memref<4xf32>>
  %t = memref.alloc() : memref<4xf32>
  memref.store %t, %box[] : memref<memref<4xf32>>
  linalg.exp ins(%a : memref<4xf32>) outs(%t : memref<4xf32>)
  %u = memref.load %box[] : memref<memref<4xf32>>
  return %u : memref<4xf32>
}
