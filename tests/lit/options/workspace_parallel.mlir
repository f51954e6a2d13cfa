// RUN: pydps-opt %s --workspace -o %t
// RUN: %within-bounds %s %t
// RUN: pydps check %s %t

// Each of four threads needs a scratch tile. A single arena should give each its own part, with no malloc in the loop.
// expect: allocs<=0 copies<=0
// flags: --workspace
func.func @main(%a: memref<4x4x4xf32>, %o: memref<4x4x4xf32>) {
  scf.forall (%i) in (4) {
    %as = memref.subview %a[%i, 0, 0] [1, 4, 4] [1, 1, 1] : memref<4x4x4xf32> to memref<4x4xf32, strided<[4, 1], offset: ?>>
    %os = memref.subview %o[%i, 0, 0] [1, 4, 4] [1, 1, 1] : memref<4x4x4xf32> to memref<4x4xf32, strided<[4, 1], offset: ?>>
    %t = memref.alloc() : memref<4x4xf32>
    linalg.abs ins(%as : memref<4x4xf32, strided<[4, 1], offset: ?>>) outs(%t : memref<4x4xf32>)
    linalg.matmul ins(%t, %t : memref<4x4xf32>, memref<4x4xf32>) outs(%os : memref<4x4xf32, strided<[4, 1], offset: ?>>)
    memref.dealloc %t : memref<4x4xf32>
  }
  return
}
