// RUN: pydps-opt %s --allow-unregistered-dialect -o %t
// RUN: FileCheck %s --input-file=%t

// CHECK-LABEL: func.func @captures(
// CHECK: %[[T:.*]] = memref.alloc
// CHECK: memref.copy %[[T]], %arg1
func.func @captures(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  "my.op"(%t) : (memref<4xf32>) -> ()
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @may_read_the_target(
// CHECK: %[[T:.*]] = memref.alloc
// CHECK: memref.copy %[[T]], %arg1
func.func @may_read_the_target(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  "my.op"(%out) : (memref<4xf32>) -> ()
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @may_write_the_source(
// CHECK: memref.copy %arg0, %alloc
func.func @may_write_the_source(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  memref.copy %a, %t : memref<4xf32> to memref<4xf32>
  "my.op"(%a) : (memref<4xf32>) -> ()
  linalg.add ins(%t, %out : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @address_observed(
// CHECK: %[[T:.*]] = memref.alloc
// CHECK: memref.copy %[[T]], %arg1
func.func @address_observed(%a: memref<4xf32>, %out: memref<4xf32>) -> index {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %address = memref.extract_aligned_pointer_as_index %t : memref<4xf32> -> index
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return %address : index
}

// CHECK-LABEL: func.func @given_only_scalars(
// CHECK-NEXT: linalg.add {{.*}} outs(%arg1 :
// CHECK-NOT: memref.copy
func.func @given_only_scalars(%a: memref<4xf32>, %out: memref<4xf32>, %step: index) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  "my.op"(%step) : (index) -> ()
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}

// The op may take a lock, before which another thread still uses %out.
// CHECK-LABEL: func.func @given_a_handle(
// CHECK: "my.op"
// CHECK-NEXT: memref.copy %alloc, %arg1
func.func @given_a_handle(%a: memref<4xf32>, %out: memref<4xf32>, %lock: !llvm.ptr) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  "my.op"(%lock) : (!llvm.ptr) -> ()
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @barrier(
// CHECK: omp.barrier
// CHECK-NEXT: memref.copy %alloc, %arg1
func.func @barrier(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  omp.barrier
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}

// No other thread knows of an out-param.
// CHECK-LABEL: func.func @before_a_result(
// CHECK-NEXT: linalg.add {{.*}} outs(%arg1 :
// CHECK-NOT: memref.copy
func.func @before_a_result(%a: memref<4xf32>) -> memref<4xf32> {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  "my.op"() : () -> ()
  return %t : memref<4xf32>
}
