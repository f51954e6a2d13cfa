// RUN: pydps-opt %s -o %t
// RUN: %within-bounds %s %t
// RUN: pydps check %s %t

// A model lowered to affine loops allocates a buffer for each elementwise op; each could overwrite its dead input.
// expect: allocs<=0 copies<=0
func.func @main(%x: memref<4x6xf32>, %b: memref<6xf32>) -> memref<4x6xf32> {
  %z = arith.constant 0.0 : f32
  %t0 = memref.alloc() {alignment = 16 : i64} : memref<4x6xf32>
  affine.for %i = 0 to 4 { affine.for %j = 0 to 6 {
    %v = affine.load %x[%i, %j] : memref<4x6xf32>
    %w = affine.load %b[%j] : memref<6xf32>
    %s = arith.addf %v, %w : f32
    affine.store %s, %t0[%i, %j] : memref<4x6xf32>
  } }
  %t1 = memref.alloc() {alignment = 16 : i64} : memref<4x6xf32>
  affine.for %i = 0 to 4 { affine.for %j = 0 to 6 {
    %v = affine.load %t0[%i, %j] : memref<4x6xf32>
    %s = arith.maximumf %v, %z : f32
    affine.store %s, %t1[%i, %j] : memref<4x6xf32>
  } }
  %t2 = memref.alloc() {alignment = 16 : i64} : memref<4x6xf32>
  affine.for %i = 0 to 4 { affine.for %j = 0 to 6 {
    %v = affine.load %t1[%i, %j] : memref<4x6xf32>
    %s = arith.mulf %v, %v : f32
    affine.store %s, %t2[%i, %j] : memref<4x6xf32>
  } }
  return %t2 : memref<4x6xf32>
}
