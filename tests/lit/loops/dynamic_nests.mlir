// RUN: pydps-opt %s -o %t
// RUN: %within-bounds %s %t
// RUN: pydps check %s %t

// Elementwise nests of dynamic size, and one that copies the result out.
// expect: allocs<=0 copies<=0
func.func @main(%a: memref<?x?xf32>, %o: memref<?x?xf32>) {
 %c0 = arith.constant 0 : index
 %c1 = arith.constant 1 : index
 %n = memref.dim %a, %c0 : memref<?x?xf32>
 %m = memref.dim %a, %c1 : memref<?x?xf32>
 %t = memref.alloc(%n, %m) : memref<?x?xf32>
 %u = memref.alloc(%n, %m) : memref<?x?xf32>
 scf.parallel (%i, %j) = (%c0, %c0) to (%n, %m) step (%c1, %c1) {
  %v = memref.load %a[%i, %j] : memref<?x?xf32>
  %w = arith.mulf %v, %v : f32
  memref.store %w, %t[%i, %j] : memref<?x?xf32> }
 scf.for %i = %c0 to %n step %c1 { scf.for %j = %c0 to %m step %c1 {
  %v = memref.load %t[%i, %j] : memref<?x?xf32>
  %w = arith.addf %v, %v : f32
  memref.store %w, %u[%i, %j] : memref<?x?xf32> } }
 scf.for %i = %c0 to %n step %c1 { scf.for %j = %c0 to %m step %c1 {
  %v = memref.load %u[%i, %j] : memref<?x?xf32>
  memref.store %v, %o[%i, %j] : memref<?x?xf32> } }
 memref.dealloc %t : memref<?x?xf32>
 memref.dealloc %u : memref<?x?xf32>
 return
}
