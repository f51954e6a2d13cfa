// Other stores in the loop change the copy, and later iterations overwrite some of those.
func.func @main(%a: memref<4xf32>, %x: f32) -> f32 {
  %t = memref.alloc() : memref<4xf32>
  %source = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%source : memref<4xf32>)
  affine.for %i = 0 to 4 {
    %v = affine.load %source[%i] : memref<4xf32>
    affine.store %v, %t[%i] : memref<4xf32>
    %old = affine.load %t[%i] : memref<4xf32>
    %sum = arith.addf %old, %x : f32
    affine.store %sum, %t[3 - %i] : memref<4xf32>
  }
  %r = affine.load %t[2] : memref<4xf32>
  return %r : f32
}
