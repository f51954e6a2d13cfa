// RUN: pydps-opt %s -o %t
// RUN: %within-bounds %s %t
// RUN: pydps check %s %t

// An HLS kernel stages its input and output through local arrays with element loops; the user wants them gone.
// expect: allocs<=0 copies<=0
func.func @main(%in: memref<4x6xi32>, %out: memref<4x6xi32>) {
  %li = memref.alloc() : memref<4x6xi32>
  affine.for %i = 0 to 4 { affine.for %j = 0 to 6 {
    %v = affine.load %in[%i, %j] : memref<4x6xi32>
    affine.store %v, %li[%i, %j] : memref<4x6xi32>
  } }
  %lo = memref.alloc() : memref<4x6xi32>
  affine.for %i = 0 to 4 { affine.for %j = 0 to 6 {
    %v = affine.load %li[%i, %j] : memref<4x6xi32>
    %w = affine.load %li[3 - %i, %j] : memref<4x6xi32>
    %s = arith.muli %v, %w : i32
    affine.store %s, %lo[%i, %j] : memref<4x6xi32>
  } }
  affine.for %i = 0 to 4 { affine.for %j = 0 to 6 {
    %v = affine.load %lo[%i, %j] : memref<4x6xi32>
    affine.store %v, %out[%i, %j] : memref<4x6xi32>
  } }
  return
}
