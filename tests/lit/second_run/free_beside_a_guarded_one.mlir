// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t
// RUN: pydps-opt %t | diff %t -

// Both results stay returned, and the first is only freed under a guard.
func.func private @pair(%a: memref<2xf64>) -> (memref<2xf64>, memref<2xf64>) {
  %first = memref.alloc() : memref<2xf64>
  %other = memref.alloc() : memref<2xf64>
  %second = memref.alloc() : memref<2xf64>
  memref.copy %a, %other : memref<2xf64> to memref<2xf64>
  %x, %y = memref.distinct_objects %first, %other : memref<2xf64>, memref<2xf64>
  linalg.add ins(%y, %y : memref<2xf64>, memref<2xf64>) outs(%x : memref<2xf64>)
  memref.copy %a, %second : memref<2xf64> to memref<2xf64>
  %whole = vector.type_cast %second : memref<2xf64> to memref<vector<2xf64>>
  %lanes = memref.load %whole[] : memref<vector<2xf64>>
  %squares = arith.mulf %lanes, %lanes : vector<2xf64>
  memref.store %squares, %whole[] : memref<vector<2xf64>>
  memref.dealloc %other : memref<2xf64>
  return %first, %second : memref<2xf64>, memref<2xf64>
}

// CHECK-LABEL: func.func @main(
// CHECK: memref.dealloc %0#1
// CHECK: scf.if
// CHECK-NEXT: memref.dealloc %0#0
func.func @main(%a: memref<2xf64>) -> (memref<2xf64>, memref<2xf64>, memref<2xf64>) {
  %c0 = arith.constant 0 : index
  %first, %second = func.call @pair(%a) : (memref<2xf64>) -> (memref<2xf64>, memref<2xf64>)
  %element = memref.load %second[%c0] : memref<2xf64>
  memref.store %element, %first[%c0] : memref<2xf64>
  return %second, %first, %second : memref<2xf64>, memref<2xf64>, memref<2xf64>
}
