// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// The copy shows that %s and %t have one size only on the path that runs it.
// CHECK-LABEL: func.func @equal_sizes_on_one_path(
// CHECK: memref.alloc(%dim)
func.func @equal_sizes_on_one_path(%a: memref<?xf32>, %n: index, %o: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %m = memref.dim %a, %c0 : memref<?xf32>
  %s = memref.alloc(%n) : memref<?xf32>
  %k = arith.constant 1.0 : f32
  linalg.fill ins(%k : f32) outs(%s : memref<?xf32>)
  %t = memref.alloc(%m) : memref<?xf32>
  %eq = arith.cmpi eq, %n, %m : index
  scf.if %eq {
    memref.copy %s, %t : memref<?xf32> to memref<?xf32>
  } else {
    linalg.add ins(%a, %a : memref<?xf32>, memref<?xf32>) outs(%t : memref<?xf32>)
  }
  linalg.add ins(%t, %o : memref<?xf32>, memref<?xf32>) outs(%o : memref<?xf32>)
  memref.dealloc %s : memref<?xf32>
  memref.dealloc %t : memref<?xf32>
  return
}

// The window is in bounds only under the guard, so the producer cannot write there.
// CHECK-LABEL: func.func @window_in_bounds_on_one_path(
// CHECK: scf.if
// CHECK: memref.subview
// CHECK-NEXT: memref.copy
func.func @window_in_bounds_on_one_path(%a: memref<4xf32>, %n: index, %o: memref<4xf32>) {
  %c4 = arith.constant 4 : index
  %off = arith.muli %n, %c4 : index
  // A stack buffer, since one on the heap would shrink to the window.
  %big = memref.alloca() : memref<8xf32>
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  linalg.add ins(%t, %o : memref<4xf32>, memref<4xf32>) outs(%o : memref<4xf32>)
  %ok = arith.cmpi ule, %off, %c4 : index
  scf.if %ok {
    %w = memref.subview %big[%off] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: ?>>
    memref.copy %t, %w : memref<4xf32> to memref<4xf32, strided<[1], offset: ?>>
    linalg.add ins(%w, %o : memref<4xf32, strided<[1], offset: ?>>, memref<4xf32>) outs(%o : memref<4xf32>)
  }
  memref.dealloc %t : memref<4xf32>
  return
}
