// RUN: pydps-opt %s -o %t
// RUN: %within-bounds %s %t
// RUN: pydps check %s %t

// An HLS kernel stages each tile through two local arrays, which it allocates once.
// expect: allocs<=0 copies<=0
func.func @main(%a: memref<16x16xf32>, %o: memref<16x16xf32>) {
 %l = memref.alloc() : memref<4x8xf32>
  %r = memref.alloc() : memref<4x8xf32>
 affine.for %ti = 0 to 16 step 4 { affine.for %tj = 0 to 16 step 8 {
  affine.for %i = 0 to 4 { affine.for %j = 0 to 8 {
   %v = affine.load %a[%ti + %i, %tj + %j] : memref<16x16xf32>
   affine.store %v, %l[%i, %j] : memref<4x8xf32> } }
  affine.for %i = 0 to 4 { affine.for %j = 0 to 8 {
   %v = affine.load %l[3 - %i, %j] : memref<4x8xf32>
   %w = arith.mulf %v, %v : f32
   affine.store %w, %r[%i, %j] : memref<4x8xf32> } }
  affine.for %j = 0 to 8 { affine.for %i = 0 to 4 {
   %v = affine.load %r[%i, %j] : memref<4x8xf32>
   affine.store %v, %o[%ti + %i, %tj + %j] : memref<16x16xf32> } }
 } }
 return
}
