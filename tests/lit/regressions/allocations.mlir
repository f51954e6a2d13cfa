// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// The buffer that a caller makes for a result has the alignment that the callee gave it.
// CHECK-LABEL: func.func @aligned_result(
// CHECK: %[[R:.*]] = memref.alloc() {alignment = 4096 : i64}
// CHECK-NEXT: call @make(%arg0, %[[R]])
func.func private @make(%a: memref<64xf32>) -> memref<64xf32> {
  %t = memref.alloc() {alignment = 4096} : memref<64xf32>
  linalg.add ins(%a, %a : memref<64xf32>, memref<64xf32>) outs(%t : memref<64xf32>)
  return %t : memref<64xf32>
}
func.func @aligned_result(%a: memref<64xf32>, %o: memref<64xf32>) {
  %r = call @make(%a) : (memref<64xf32>) -> memref<64xf32>
  %x = memref.assume_alignment %r, 4096 : memref<64xf32>
  linalg.add ins(%x, %o : memref<64xf32>, memref<64xf32>) outs(%o : memref<64xf32>)
  memref.dealloc %r : memref<64xf32>
  return
}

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
