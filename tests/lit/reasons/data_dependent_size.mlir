// RUN: pydps-opt %s --explain -o %t 2>&1 | FileCheck %s

// CHECK: data_dependent_size.mlir:[[@LINE+8]]:8: remark: allocation of {{.*}} stays: its size does not follow from the arguments' shapes and scalars alone [data-dependent-size]
// CHECK-NEXT: %t = memref.alloc{{.*[[:space:]]+}}^
// CHECK-NEXT: data_dependent_size.mlir:[[@LINE+5]]:8: note: the size depends on this op
// CHECK-NEXT: %n = memref.load %size[]{{.*[[:space:]]+}}^
// CHECK-NEXT: data_dependent_size.mlir:[[@LINE+4]]:8: note: what would help: allocate an upper bound, and pass the size separately

func.func @main(%size: memref<index>, %x: f32) -> memref<?xf32> {
  %n = memref.load %size[] : memref<index>
  %t = memref.alloc(%n) : memref<?xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<?xf32>)
  return %t : memref<?xf32>
}
