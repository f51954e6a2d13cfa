// RUN: pydps-opt %s --explain -o %t 2>&1 | FileCheck %s

// CHECK: carried.mlir:[[@LINE+12]]:15: remark: allocation of {{.*}} stays: control flow decides which allocation a value is, and when it is freed [carried]
// CHECK-NEXT: %longer = memref.alloc{{.*[[:space:]]+}}^
// CHECK-NEXT: carried.mlir:[[@LINE+12]]:5: note: the buffer is passed on here
// CHECK-NEXT: scf.yield %longer{{.*[[:space:]]+}}^
// CHECK-NEXT: carried.mlir:[[@LINE+8]]:15: note: what would help: --workspace{{$}}

func.func @main(%a: memref<?xf32>, %x: f32, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %last = scf.for %i = %c1 to %n step %c1 iter_args(%old = %a) -> memref<?xf32> {
    %first = memref.load %old[%c0] : memref<?xf32>
    %sum = arith.addf %first, %x : f32
    %longer = memref.alloc(%i) : memref<?xf32>
    linalg.fill ins(%sum : f32) outs(%longer : memref<?xf32>)
    scf.yield %longer : memref<?xf32>
  }
  %r = memref.load %last[%c0] : memref<?xf32>
  return %r : f32
}
