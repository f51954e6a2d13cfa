// RUN: pydps-opt %s --explain -o %t 2>&1 | FileCheck %s

// CHECK: read_only.mlir:[[@LINE+10]]:3: remark: copy of {{.*}} stays: the temporary is written, and the other buffer must not be [read-only]
// CHECK-NEXT: memref.copy %table, %t{{.*[[:space:]]+}}^
// CHECK-NEXT: read_only.mlir:[[@LINE+9]]:3: note: the temporary is written here
// CHECK-NEXT: linalg.add ins{{.*[[:space:]]+}}^
// CHECK-NEXT: read_only.mlir:[[@LINE+6]]:3: note: what would help: let it be overwritten (bufferization.writable); otherwise pydps finds no way to do without it

memref.global "private" constant @table : memref<4xf32> = dense<[1.0, 2.0, 3.0, 4.0]>
func.func @main(%a: memref<4xf32>, %out: memref<4xf32>) {
  %table = memref.get_global @table : memref<4xf32>
  %t = memref.alloc() : memref<4xf32>
  memref.copy %table, %t : memref<4xf32> to memref<4xf32>
  linalg.add ins(%t, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  linalg.add ins(%t, %out : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %t : memref<4xf32>
  return
}
