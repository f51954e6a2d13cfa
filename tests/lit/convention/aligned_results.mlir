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
