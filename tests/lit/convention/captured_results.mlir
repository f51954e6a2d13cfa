// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t

// The global keeps the address of the result, so it is neither copied out nor freed.
// CHECK-LABEL: func.func @init(
// CHECK-SAME: -> memref<4xf32>
// CHECK-NOT: memref.dealloc
// CHECK: return %alloc
memref.global "private" @slot : memref<memref<4xf32>> = uninitialized
func.func @init(%a: memref<4xf32>) -> memref<4xf32> {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %g = memref.get_global @slot : memref<memref<4xf32>>
  memref.store %t, %g[] : memref<memref<4xf32>>
  return %t : memref<4xf32>
}
func.func @step(%o: memref<4xf32>) {
  %g = memref.get_global @slot : memref<memref<4xf32>>
  %x = memref.load %g[] : memref<memref<4xf32>>
  linalg.add ins(%x, %x : memref<4xf32>, memref<4xf32>) outs(%o : memref<4xf32>)
  return
}
