// RUN: pydps-opt %s --workspace -o %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not=pydps.workspace

func.func private @keep(memref<4xf32>)

// CHECK-LABEL: func.func @data_dependent_size(
// CHECK: memref.alloc(
// CHECK: memref.dealloc
func.func @data_dependent_size(%size: memref<index>, %a: memref<?xf32>) {
  %n = memref.load %size[] : memref<index>
  %t = memref.alloc(%n) : memref<?xf32>
  linalg.add ins(%a, %a : memref<?xf32>, memref<?xf32>) outs(%t : memref<?xf32>)
  linalg.add ins(%t, %a : memref<?xf32>, memref<?xf32>) outs(%a : memref<?xf32>)
  memref.dealloc %t : memref<?xf32>
  return
}

// CHECK-LABEL: func.func @recursive(
// CHECK: memref.alloc(
// CHECK: memref.dealloc
func.func @recursive(%a: memref<4xf32>, %out: memref<4xf32>, %again: i1) {
  %no = arith.constant false
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  scf.if %again {
    func.call @recursive(%t, %out, %no) : (memref<4xf32>, memref<4xf32>, i1) -> ()
  }
  linalg.add ins(%t, %out : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @other_memory_space(
// CHECK: memref.alloc(
// CHECK: memref.dealloc
func.func @other_memory_space(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32, 1>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32, 1>)
  linalg.add ins(%t, %out : memref<4xf32, 1>, memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %t : memref<4xf32, 1>
  return
}

// CHECK-LABEL: func.func @private_to_an_iteration(
// CHECK: scf.forall
// CHECK-NEXT: memref.alloc(
// CHECK: memref.dealloc
func.func @private_to_an_iteration(%a: memref<4xf32>, %out: memref<4xf32>, %count: memref<index>) {
  %n = memref.load %count[] : memref<index>
  scf.forall (%i) in (%n) {
    %t = memref.alloc() : memref<4xf32>
    linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
    %x = memref.load %t[%i] : memref<4xf32>
    memref.store %x, %out[%i] : memref<4xf32>
    memref.dealloc %t : memref<4xf32>
  }
  return
}

// CHECK-LABEL: func.func @escapes(
// CHECK: memref.alloc(
// CHECK-NOT: memref.dealloc
func.func @escapes(%a: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  call @keep(%t) : (memref<4xf32>) -> ()
  return
}
