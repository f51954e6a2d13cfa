// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// MLIR lowers a dealloc only in the default memory space.
// CHECK-NOT: memref.dealloc {{.*}}, 1>

func.func @freed_through_a_cast(%a: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32, 1>
  linalg.exp ins(%a : memref<4xf32>) outs(%t : memref<4xf32, 1>)
  linalg.add ins(%a, %t : memref<4xf32>, memref<4xf32, 1>) outs(%a : memref<4xf32>)
  %c = memref.memory_space_cast %t : memref<4xf32, 1> to memref<4xf32>
  memref.dealloc %c : memref<4xf32>
  return
}

func.func @returned_through_a_cast(%a: memref<4xf32, 1>) -> memref<4xf32> {
  %t = memref.alloc() : memref<4xf32, 1>
  linalg.exp ins(%a : memref<4xf32, 1>) outs(%t : memref<4xf32, 1>)
  %c = memref.memory_space_cast %t : memref<4xf32, 1> to memref<4xf32>
  return %c : memref<4xf32>
}

memref.global "private" constant @g : memref<4xf32, 1> = dense<1.0>
func.func private @get() -> memref<4xf32, 1> {
  %g = memref.get_global @g : memref<4xf32, 1>
  return %g : memref<4xf32, 1>
}
func.func @gets_a_global() -> f32 {
  %c0 = arith.constant 0 : index
  %r = call @get() : () -> memref<4xf32, 1>
  %v = memref.load %r[%c0] : memref<4xf32, 1>
  return %v : f32
}
