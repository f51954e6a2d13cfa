// RUN: pydps-opt %s --identity-layouts -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// %b takes the place of %a. The copy that suggested this has another source, and stays.
// CHECK: scf.for
// CHECK: memref.copy
func.func @main(%x: memref<4xf32>, %y: memref<4xf32>, %out: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %a = memref.alloc() : memref<4xf32>
  linalg.exp ins(%x : memref<4xf32>) outs(%a : memref<4xf32>)
  %b = memref.alloc() : memref<4xf32>
  scf.for %i = %c0 to %c4 step %c1 {
    %ai = memref.subview %a[%i] [1] [1] : memref<4xf32> to memref<1xf32, strided<[1], offset: ?>>
    %t = memref.alloc() : memref<1xf32>
    linalg.exp ins(%ai : memref<1xf32, strided<[1], offset: ?>>) outs(%t : memref<1xf32>)
    %bi = memref.subview %b[%i] [1] [1] : memref<4xf32> to memref<1xf32, strided<[1], offset: ?>>
    memref.copy %t, %bi : memref<1xf32> to memref<1xf32, strided<[1], offset: ?>>
    memref.dealloc %t : memref<1xf32>
  }
  memref.dealloc %a : memref<4xf32>
  linalg.add ins(%b, %y : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %b : memref<4xf32>
  return
}
