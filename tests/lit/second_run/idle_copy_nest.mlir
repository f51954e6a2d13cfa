// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t
// RUN: pydps-opt %t | diff %t -

// Once %next lies in %carried, the inner loop stores each element where it came from. It goes in
// the first run, although nothing there proves that its trip count is not negative.
// CHECK-LABEL: func.func @main(
// CHECK: scf.for
// CHECK-NOT: scf.for
// CHECK: return
func.func @main(%n: index, %x: f32, %out: memref<4xf32>) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %rest = arith.remui %n, %c1 : index
  %size = arith.addi %rest, %c4 : index
  %sized = memref.alloc(%size) : memref<?xf32>
  linalg.fill ins(%x : f32) outs(%sized : memref<?xf32>)
  %first = memref.alloc() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%first : memref<4xf32>)
  %last = scf.for %i = %c0 to %c2 step %c1 iter_args(%carried = %first) -> memref<4xf32> {
    %next = memref.alloc() : memref<4xf32>
    %count = memref.dim %sized, %c0 : memref<?xf32>
    scf.for %j = %c0 to %count step %c1 {
      %v = memref.load %carried[%j] : memref<4xf32>
      memref.store %v, %next[%j] : memref<4xf32>
    }
    %old = memref.load %next[%i] : memref<4xf32>
    %new = arith.addf %old, %x : f32
    memref.store %new, %next[%i] : memref<4xf32>
    memref.dealloc %carried : memref<4xf32>
    scf.yield %next : memref<4xf32>
  }
  memref.copy %last, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %last : memref<4xf32>
  return %sized : memref<?xf32>
}
