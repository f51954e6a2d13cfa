// RUN: pydps-opt %s | FileCheck %s

// A parallel loop that reduces buffers is valid input.
// CHECK-LABEL: func.func @main(
// CHECK: scf.reduce.return
func.func @main(%a: memref<4xf32>) -> memref<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %t = memref.alloc() : memref<4xf32>
  %k = arith.constant 0.0 : f32
  linalg.fill ins(%k : f32) outs(%t : memref<4xf32>)
  %r = scf.parallel (%i) = (%c0) to (%c4) step (%c1) init(%t) -> memref<4xf32> {
    %u = memref.alloc() : memref<4xf32>
    linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%u : memref<4xf32>)
    scf.reduce(%u : memref<4xf32>) {
    ^bb0(%l: memref<4xf32>, %q: memref<4xf32>):
      linalg.add ins(%l, %q : memref<4xf32>, memref<4xf32>) outs(%l : memref<4xf32>)
      memref.dealloc %q : memref<4xf32>
      scf.reduce.return %l : memref<4xf32>
    }
  }
  return %r : memref<4xf32>
}
