// RUN: %print-kernels %s x86_64-linux-gnu haswell | FileCheck %s

// A sum with no parallel loop gets no vectors.
// CHECK-LABEL: func.func @dot(
// CHECK-NOT: vector
// CHECK: linalg.generic {{.*}}["reduction"]
func.func @dot(%a: memref<64xf32>, %sum: memref<f32>) {
  linalg.dot ins(%a, %a : memref<64xf32>, memref<64xf32>) outs(%sum : memref<f32>)
  return
}

// -----

// The first pair of views is known to be apart. The second is checked at run time, and the op
// stays for when they overlap.
// CHECK-LABEL: func.func @views(
// CHECK-NOT: scf.if
// CHECK: call @kernel0(
// CHECK: scf.if
// CHECK: call @kernel0(
// CHECK-NEXT: else
// CHECK-NEXT: linalg.exp
!v = memref<8xf32>
func.func @views(%bytes: memref<64xi8>, %shift: index) {
  %c0 = arith.constant 0 : index
  %c32 = arith.constant 32 : index
  %low = memref.view %bytes[%c0][] : memref<64xi8> to !v
  %high = memref.view %bytes[%c32][] : memref<64xi8> to !v
  %any = memref.view %bytes[%shift][] : memref<64xi8> to !v
  linalg.exp ins(%low : !v) outs(%high : !v)
  linalg.exp ins(%low : !v) outs(%any : !v)
  return
}

// -----

// The convention says nothing of the arguments of a function that the module calls.
// CHECK-LABEL: func.func @callee(
// CHECK: scf.if
func.func @callee(%a: memref<8xf32>, %b: memref<8xf32>) {
  linalg.exp ins(%a : memref<8xf32>) outs(%b : memref<8xf32>)
  return
}
func.func @caller(%a: memref<8xf32>) {
  func.call @callee(%a, %a) : (memref<8xf32>, memref<8xf32>) -> ()
  return
}

// -----

// The order of the iterations shows if the output repeats its elements, or the body has an effect.
// CHECK-LABEL: func.func @order_shows(
// CHECK-NOT: call
// CHECK-COUNT-2: linalg.
// CHECK-NOT: call
!folded = memref<4x4xf32, strided<[1, 1]>>
func.func @order_shows(%a: memref<4x4xf32>, %b: !folded, %c: memref<4x4xf32>, %last: memref<f32>) {
  linalg.copy ins(%a : memref<4x4xf32>) outs(%b : !folded)
  linalg.map ins(%a : memref<4x4xf32>) outs(%c : memref<4x4xf32>) (%x: f32, %old: f32) {
    memref.store %x, %last[] : memref<f32>
    linalg.yield %x : f32
  }
  return
}
