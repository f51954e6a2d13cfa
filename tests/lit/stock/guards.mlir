// RUN: pydps script -o %t.library
// RUN: %mlir-opt %s --split-input-file \
// RUN:   --transform-preload-library=transform-library-paths=%t.library --transform-interpreter \
// RUN:   -o %t.after
// RUN: FileCheck %s --input-file=%t.after --implicit-check-not=pydps.

// CHECK-LABEL: func.func @returned_twice(
// CHECK-NEXT: linalg.fill {{.*}} outs(%[[FIRST:arg[12]]] :
// CHECK-NEXT: memref.copy %[[FIRST]], %arg
// CHECK-NEXT: return
func.func @returned_twice(%x: f32) -> (memref<4xf32>, memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<4xf32>)
  return %t, %t : memref<4xf32>, memref<4xf32>
}

// -----

// CHECK-LABEL: func.func @swapped_between_returns(
// CHECK: memref.copy %[[P:.*]], %arg3
// CHECK-NEXT: memref.copy %[[Q:.*]], %arg4
// CHECK-COUNT-2: memref.dealloc
// CHECK: memref.copy %[[Q]], %arg3
// CHECK-NEXT: memref.copy %[[P]], %arg4
// CHECK-COUNT-2: memref.dealloc
func.func @swapped_between_returns(%x: f32, %y: f32, %flag: i1) -> (memref<4xf32>, memref<4xf32>) {
  %p = memref.alloc() : memref<4xf32>
  %q = memref.alloc() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%p : memref<4xf32>)
  linalg.fill ins(%y : f32) outs(%q : memref<4xf32>)
  cf.cond_br %flag, ^straight, ^crossed
^straight:
  return %p, %q : memref<4xf32>, memref<4xf32>
^crossed:
  return %q, %p : memref<4xf32>, memref<4xf32>
}

// -----

// CHECK-LABEL: func.func @tensor_argument_is_not_overwritten(
// CHECK-NEXT: memref.copy %arg1, %arg2
// CHECK-NEXT: linalg.matmul {{.*}} outs(%arg2 :
func.func @tensor_argument_is_not_overwritten(%a: tensor<2x2xf32>, %c: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %r = linalg.matmul ins(%a, %a : tensor<2x2xf32>, tensor<2x2xf32>) outs(%c : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}

// -----

// CHECK-LABEL: func.func @nor_through_its_buffer(
// CHECK: memref.copy %arg0, %[[COPY:[^ ]*]] :
// CHECK-NEXT: linalg.fill {{.*}} outs(%[[COPY]] :
func.func @nor_through_its_buffer(%a: tensor<2xf32>, %x: f32, %i: index) -> f32 {
  %m = bufferization.to_buffer %a : tensor<2xf32> to memref<2xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<2xf32>)
  %seen = memref.load %m[%i] : memref<2xf32>
  return %seen : f32
}

// -----

// Only the copy that the script added may go: this one fills an argument that changes later.
// CHECK-LABEL: func.func @programs_own_copy(
// CHECK-NEXT: linalg.fill {{.*}} outs(%arg2 :
// CHECK-NEXT: memref.copy %arg2, %arg1
// CHECK-NEXT: linalg.add {{.*}} outs(%arg1 :
// CHECK-NEXT: return
func.func @programs_own_copy(%x: f32, %log: memref<4xf32>) -> memref<4xf32> {
  %t = memref.alloc() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<4xf32>)
  memref.copy %t, %log : memref<4xf32> to memref<4xf32>
  linalg.add ins(%log, %log : memref<4xf32>, memref<4xf32>) outs(%log : memref<4xf32>)
  return %t : memref<4xf32>
}

// -----

// CHECK-LABEL: func.func @alignment_is_relied_on(
// CHECK-COUNT-2: memref.alloc() {alignment = 64
// CHECK-COUNT-2: memref.copy
func.func @alignment_is_relied_on(%v: vector<4xf32>, %i: index) -> (memref<8xf32>, memref<8xf32>) {
  %t = memref.alloc() {alignment = 64} : memref<8xf32>
  %u = memref.alloc() {alignment = 64} : memref<8xf32>
  vector.store %v, %t[%i] {alignment = 16} : memref<8xf32>, vector<4xf32>
  %half = memref.subview %u[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %aligned = memref.assume_alignment %half, 64 : memref<4xf32, strided<[1]>>
  vector.transfer_write %v, %aligned[%i] : vector<4xf32>, memref<4xf32, strided<[1]>>
  return %t, %u : memref<8xf32>, memref<8xf32>
}

// CHECK-LABEL: func.func @aligned_store(
// CHECK: memref.copy
func.func @aligned_store(%x: f32, %i: index) -> memref<8xf32> {
  %t = memref.alloc() {alignment = 64} : memref<8xf32>
  memref.store %x, %t[%i] {alignment = 32} : memref<8xf32>
  return %t : memref<8xf32>
}

// -----

// A clone is a copy, though canonicalization would take it for an alias.
// CHECK-LABEL: func.func @clone_is_written(
// CHECK: memref.copy %arg0, %[[CLONE:[^ ]*]] :
// CHECK-NEXT: linalg.add {{.*}} outs(%[[CLONE]] :
func.func @clone_is_written(%a: memref<4xf32>, %t: tensor<4xf32>, %i: index) -> (f32, f32) {
  %clone = bufferization.clone %a : memref<4xf32> to memref<4xf32>
  linalg.add ins(%clone, %clone : memref<4xf32>, memref<4xf32>) outs(%clone : memref<4xf32>)
  %x = memref.load %clone[%i] : memref<4xf32>
  memref.dealloc %clone : memref<4xf32>
  %y = tensor.extract %t[%i] : tensor<4xf32>
  return %x, %y : f32, f32
}

// -----

// The external function may be the one that frees the buffer.
// CHECK-LABEL: func.func @handed_over(
// CHECK-NOT: memref.dealloc
func.func @handed_over() {
  %t = memref.alloc() : memref<4xf32>
  call @take(%t) : (memref<4xf32>) -> ()
  return
}
func.func private @take(memref<4xf32>)
