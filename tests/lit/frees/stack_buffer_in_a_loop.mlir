// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// No alloca may move into the loop, where the stack would grow with each iteration.
// CHECK-LABEL: func.func @stack_buffer_in_a_loop(
// CHECK: scf.for
// CHECK-NOT: memref.alloca
// CHECK: return
func.func @stack_buffer_in_a_loop(%a: memref<256xf32>, %o: memref<256xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %s = memref.alloca() : memref<256xf32>
  scf.for %i = %c0 to %c2 step %c1 {
    %t = memref.alloc() : memref<256xf32>
    linalg.add ins(%a, %a : memref<256xf32>, memref<256xf32>) outs(%s : memref<256xf32>)
    memref.copy %s, %t : memref<256xf32> to memref<256xf32>
    linalg.add ins(%o, %o : memref<256xf32>, memref<256xf32>) outs(%s : memref<256xf32>)
    linalg.add ins(%s, %o : memref<256xf32>, memref<256xf32>) outs(%o : memref<256xf32>)
    linalg.add ins(%t, %o : memref<256xf32>, memref<256xf32>) outs(%o : memref<256xf32>)
    memref.dealloc %t : memref<256xf32>
  }
  return
}
