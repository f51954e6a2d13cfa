// RUN: pydps-opt %s --workspace -o %t
// RUN: %within-bounds %s %t
// RUN: pydps check %s %t

// The parts of all iterations take no more than the whole temporary would.
// expect: allocs<=0 copies<=0 workspace<=128
func.func @main(%arg0: memref<16x2xf32>, %arg1: memref<16x2xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %alloc = memref.alloc() : memref<16x2xf32>
  scf.forall (%arg2) in (16) {
    %subview = memref.subview %alloc[%arg2, 0] [1, 2] [1, 1] : memref<16x2xf32> to memref<2xf32, strided<[1], offset: ?>>
    %subview_0 = memref.subview %arg0[%arg2, 0] [1, 2] [1, 1] : memref<16x2xf32> to memref<2xf32, strided<[1], offset: ?>>
    linalg.exp ins(%subview_0 : memref<2xf32, strided<[1], offset: ?>>) outs(%subview : memref<2xf32, strided<[1], offset: ?>>)
    %0 = memref.load %subview[%c0] : memref<2xf32, strided<[1], offset: ?>>
    %1 = memref.load %subview[%c1] : memref<2xf32, strided<[1], offset: ?>>
    memref.store %0, %arg1[%arg2, %c1] : memref<16x2xf32>
    memref.store %1, %arg1[%arg2, %c0] : memref<16x2xf32>
  }
  memref.dealloc %alloc : memref<16x2xf32>
  return
}
