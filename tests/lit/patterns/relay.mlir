// RUN: pydps-opt %s -o %t
// RUN: %within-bounds %s %t
// RUN: pydps check %s %t

// Data goes from main memory to local memory by way of a buffer in a third space that nothing else uses.
// expect: allocs<=1 copies<=2
func.func @main(%a: memref<16xi32>, %o: memref<16xi32>) {
  %mid = memref.alloc() : memref<16xi32, 1>
  %loc = memref.alloc() : memref<16xi32, 2>
  linalg.copy ins(%a : memref<16xi32>) outs(%mid : memref<16xi32, 1>)
  linalg.copy ins(%mid : memref<16xi32, 1>) outs(%loc : memref<16xi32, 2>)
  linalg.mul ins(%loc, %loc : memref<16xi32, 2>, memref<16xi32, 2>) outs(%loc : memref<16xi32, 2>)
  linalg.copy ins(%loc : memref<16xi32, 2>) outs(%o : memref<16xi32>)
  return
}
