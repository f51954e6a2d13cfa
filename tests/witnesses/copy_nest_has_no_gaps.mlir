// The inner loop copies only half of each tile.
func.func @main(%a: memref<8xf32>, %out: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  affine.for %i = 0 to 8 step 4 {
    affine.for %j = 0 to 2 {
      %x = affine.load %t[%i + %j] : memref<8xf32>
      affine.store %x, %out[%i + %j] : memref<8xf32>
    }
  }
  return
}
