// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not=memref.alloc --implicit-check-not=scf.for
// RUN: pydps check %s %t
// RUN: pydps-opt %t | diff %t -

// Once its store to the unread buffer is gone, the loop only copies.
// CHECK-LABEL: func.func @main(
// CHECK: memref.load %arg0[%c1]
func.func @main(%a: memref<4xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %unread = memref.alloc() : memref<4xi32>
  %twin = memref.alloc() : memref<4xi32>
  scf.for %i = %c0 to %c4 step %c1 {
    %element = memref.load %a[%i] : memref<4xi32>
    memref.store %element, %unread[%i] : memref<4xi32>
    memref.store %element, %twin[%i] : memref<4xi32>
  }
  %result = memref.load %twin[%c1] : memref<4xi32>
  memref.dealloc %unread : memref<4xi32>
  memref.dealloc %twin : memref<4xi32>
  return %result : i32
}
