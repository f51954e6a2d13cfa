// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t

// Another thread reads the copy after the barrier.
// CHECK: memref.copy
// CHECK-NEXT: gpu.barrier
func.func @neighbour_reads(%a: memref<64xf32>, %o: memref<64xf32>) {
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %s = memref.alloc() : memref<65xf32, #gpu.address_space<workgroup>>
    %from = memref.subview %a[%tx] [1] [1] : memref<64xf32> to memref<1xf32, strided<[1], offset: ?>>
    %to = memref.subview %s[%tx] [1] [1] : memref<65xf32, #gpu.address_space<workgroup>> to memref<1xf32, strided<[1], offset: ?>, #gpu.address_space<workgroup>>
    memref.copy %from, %to : memref<1xf32, strided<[1], offset: ?>> to memref<1xf32, strided<[1], offset: ?>, #gpu.address_space<workgroup>>
    gpu.barrier
    %next = arith.addi %tx, %c1 : index
    %x = memref.load %s[%next] : memref<65xf32, #gpu.address_space<workgroup>>
    memref.store %x, %o[%tx] : memref<64xf32>
    gpu.terminator
  }
  return
}

// CHECK-LABEL: func.func @mapped_iterations_meet(
// CHECK: memref.copy
// CHECK-NEXT: gpu.barrier
// CHECK: memref.copy
// CHECK-NEXT: gpu.barrier
func.func @mapped_iterations_meet(%a: memref<64xf32>, %b: memref<64xf32>, %o: memref<64xf32>) {
  %c1 = arith.constant 1 : index
  %s = memref.alloc() : memref<65xf32>
  %z = arith.constant 0.0 : f32
  linalg.fill ins(%z : f32) outs(%s : memref<65xf32>)
  scf.forall (%tx) in (64) {
    %from = memref.subview %a[%tx] [1] [1] : memref<64xf32> to memref<1xf32, strided<[1], offset: ?>>
    %from2 = memref.subview %b[%tx] [1] [1] : memref<64xf32> to memref<1xf32, strided<[1], offset: ?>>
    %to = memref.subview %s[%tx] [1] [1] : memref<65xf32> to memref<1xf32, strided<[1], offset: ?>>
    %next = arith.addi %tx, %c1 : index
    memref.copy %from, %to : memref<1xf32, strided<[1], offset: ?>> to memref<1xf32, strided<[1], offset: ?>>
    gpu.barrier
    %x = memref.load %s[%next] : memref<65xf32>
    gpu.barrier
    memref.copy %from2, %to : memref<1xf32, strided<[1], offset: ?>> to memref<1xf32, strided<[1], offset: ?>>
    gpu.barrier
    %y = memref.load %s[%next] : memref<65xf32>
    %sum = arith.addf %x, %y : f32
    memref.store %sum, %o[%tx] : memref<64xf32>
  } {mapping = [#gpu.thread<x>]}
  memref.dealloc %s : memref<65xf32>
  return
}
