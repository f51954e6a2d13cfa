// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// A complex<f64> takes 16 bytes, but is aligned to 8.
// CHECK-LABEL: func.func @complex_element(
// CHECK: memref.copy
func.func @complex_element(%a: memref<4xcomplex<f64>>, %o: memref<4xcomplex<f64>>) {
  %c0 = arith.constant 0 : index
  %t = memref.alloc() {alignment = 16} : memref<4xcomplex<f64>>
  memref.copy %a, %t : memref<4xcomplex<f64>> to memref<4xcomplex<f64>>
  %x = memref.load %t[%c0] {alignment = 16} : memref<4xcomplex<f64>>
  %y = complex.add %x, %x : complex<f64>
  memref.store %y, %o[%c0] : memref<4xcomplex<f64>>
  memref.dealloc %t : memref<4xcomplex<f64>>
  return
}

// CHECK-LABEL: func.func @callee_wants_alignment(
// CHECK-SAME: pydps.alignment = 64
func.func private @twice(%v: memref<16xf32> {llvm.align = 64 : i64}) attributes {no_inline} {
  linalg.add ins(%v, %v : memref<16xf32>, memref<16xf32>) outs(%v : memref<16xf32>)
  return
}
func.func @callee_wants_alignment(%a: memref<16xf32>) -> memref<16xf32> {
  %t = memref.alloc() {alignment = 64} : memref<16xf32>
  memref.copy %a, %t : memref<16xf32> to memref<16xf32>
  call @twice(%t) : (memref<16xf32>) -> ()
  return %t : memref<16xf32>
}
