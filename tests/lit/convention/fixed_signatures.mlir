// RUN: pydps-opt %s --workspace -o %t
// RUN: FileCheck %s --input-file=%t

// CHECK: func.func private @external(memref<4xf32>) -> memref<4xf32>{{$}}
func.func private @external(memref<4xf32>) -> memref<4xf32>

// CHECK: func.func private @external_on_tensors(memref<4xf32>) -> memref<4xf32>{{$}}
func.func private @external_on_tensors(tensor<4xf32>) -> tensor<4xf32>

// The body is still optimized.
// CHECK-LABEL: func.func private @address_taken(
// CHECK-SAME: %arg0: memref<4xf32>) -> memref<4xf32> {
// CHECK-NOT: memref.copy
func.func private @address_taken(%a: memref<4xf32>) -> memref<4xf32> {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %u = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%u : memref<4xf32>)
  memref.copy %u, %a : memref<4xf32> to memref<4xf32>
  memref.dealloc %u : memref<4xf32>
  return %t : memref<4xf32>
}

// CHECK-LABEL: func.func private @named_by_an_attribute(
// CHECK-SAME: %arg0: memref<4xf32>) -> memref<4xf32> {
func.func private @named_by_an_attribute(%a: memref<4xf32>) -> memref<4xf32> {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  return %t : memref<4xf32>
}

// CHECK-LABEL: func.func @user(
// CHECK: call @address_taken(%{{.*}}) : (memref<4xf32>) -> memref<4xf32>
// CHECK: call @external(%{{.*}}) : (memref<4xf32>) -> memref<4xf32>
func.func @user(%a: memref<4xf32>) attributes {user.callback = @named_by_an_attribute} {
  %f = func.constant @address_taken : (memref<4xf32>) -> memref<4xf32>
  %r = call_indirect %f(%a) : (memref<4xf32>) -> memref<4xf32>
  %s = call @address_taken(%r) : (memref<4xf32>) -> memref<4xf32>
  %e = call @external(%s) : (memref<4xf32>) -> memref<4xf32>
  return
}
