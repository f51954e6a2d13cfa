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

// A use under a test of the address proves no alignment.
// CHECK-LABEL: func.func @guarded_use(
// CHECK: memref.copy
func.func @guarded_use(%v: f32, %o: memref<16xf32>) {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %h = memref.alloc() : memref<16xf32>
  %p = memref.extract_aligned_pointer_as_index %h : memref<16xf32> -> index
  %rem = arith.remui %p, %c64 : index
  %aligned = arith.cmpi eq, %rem, %c0 : index
  %t = memref.alloc() {alignment = 64} : memref<16xf32>
  %b = vector.broadcast %v : f32 to vector<16xf32>
  vector.store %b, %t[%c0] {alignment = 64} : memref<16xf32>, vector<16xf32>
  memref.copy %t, %h : memref<16xf32> to memref<16xf32>
  memref.dealloc %t : memref<16xf32>
  %r = scf.if %aligned -> vector<16xf32> {
    %f = vector.load %h[%c0] {alignment = 64} : memref<16xf32>, vector<16xf32>
    scf.yield %f : vector<16xf32>
  } else {
    %s = vector.load %h[%c0] : memref<16xf32>, vector<16xf32>
    scf.yield %s : vector<16xf32>
  }
  vector.store %r, %o[%c0] : memref<16xf32>, vector<16xf32>
  memref.dealloc %h : memref<16xf32>
  return
}

// In a copy of the window, element 3 would not be aligned.
// CHECK-LABEL: func.func private @tail(
// CHECK-SAME: -> memref<7xf32
func.func private @tail(%x: f32) -> memref<7xf32, strided<[1], offset: ?>> {
  %t = memref.alloc() {alignment = 64} : memref<8xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<8xf32>)
  %s = memref.subview %t[1] [7] [1] : memref<8xf32> to memref<7xf32, strided<[1], offset: 1>>
  %c = memref.cast %s : memref<7xf32, strided<[1], offset: 1>> to memref<7xf32, strided<[1], offset: ?>>
  return %c : memref<7xf32, strided<[1], offset: ?>>
}
func.func @aligned_in_window(%x: f32, %o: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %r = call @tail(%x) : (f32) -> memref<7xf32, strided<[1], offset: ?>>
  %v = vector.load %r[%c3] {alignment = 16} : memref<7xf32, strided<[1], offset: ?>>, vector<4xf32>
  vector.store %v, %o[%c0] : memref<4xf32>, vector<4xf32>
  return
}

// CHECK-LABEL: func.func @long_vectors(
// CHECK: memref.alloc() {alignment = 128
func.func @long_vectors(%x: f32, %i: index) -> f32 {
  %v = vector.broadcast %x : f32 to vector<32xf32>
  %t = tensor.from_elements %v, %v, %v, %v : tensor<4xvector<32xf32>>
  %w = tensor.extract %t[%i] : tensor<4xvector<32xf32>>
  %e = vector.extract %w[0] : f32 from vector<32xf32>
  return %e : f32
}
