// RUN: pydps-opt %s -o %t
// RUN: %within-bounds %s %t
// RUN: pydps check %s %t

// Naive bufferization clones the whole carried buffer in each iteration to change one row.
// expect: allocs<=0 copies<=0
func.func @main(%a: memref<4x6xf32>) -> memref<4x6xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %first = memref.alloc() : memref<4x6xf32>
  %r = scf.for %i = %c0 to %c4 step %c1 iter_args(%cur = %first) -> memref<4x6xf32> {
    %in = memref.subview %a[%i, 0] [1, 6] [1, 1] : memref<4x6xf32> to memref<6xf32, strided<[1], offset: ?>>
    %x = memref.alloc() : memref<6xf32>
    memref.copy %in, %x : memref<6xf32, strided<[1], offset: ?>> to memref<6xf32>
    %y = memref.alloc() : memref<6xf32>
    linalg.abs ins(%x : memref<6xf32>) outs(%y : memref<6xf32>)
    %next = memref.alloc() {alignment = 128 : i64} : memref<4x6xf32>
    memref.copy %cur, %next : memref<4x6xf32> to memref<4x6xf32>
    %row = memref.subview %next[%i, 0] [1, 6] [1, 1] : memref<4x6xf32> to memref<6xf32, strided<[1], offset: ?>>
    memref.copy %y, %row : memref<6xf32> to memref<6xf32, strided<[1], offset: ?>>
    scf.yield %next : memref<4x6xf32>
  }
  return %r : memref<4x6xf32>
}
