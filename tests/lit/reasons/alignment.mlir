// RUN: pydps-opt %s --explain -o %t 2>&1 | FileCheck %s

// CHECK: alignment.mlir:[[@LINE+10]]:3: remark: copy of {{.*}} stays: an op relies on an alignment that the other buffer is not known to have [alignment]
// CHECK-NEXT: memref.copy %t, %out{{.*[[:space:]]+}}^
// CHECK-NEXT: alignment.mlir:[[@LINE+7]]:3: note: this op relies on it
// CHECK-NEXT: vector.store %v, %t[%c0] {alignment = 64}{{.*[[:space:]]+}}^
// CHECK-NEXT: alignment.mlir:[[@LINE+6]]:3: note: what would help: drop the allocation's alignment if that op does not need it

func.func @main(%v: vector<4xf32>, %out: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %t = memref.alloc() {alignment = 64} : memref<4xf32>
  vector.store %v, %t[%c0] {alignment = 64} : memref<4xf32>, vector<4xf32>
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}
