// RUN: pydps-opt %s --explain -o %t 2>&1 | FileCheck %s

// CHECK: overlap.mlir:[[@LINE+9]]:3: remark: copy of {{.*}} stays: one op would read and write the same bytes at different indices [overlap]
// CHECK-NEXT: memref.copy %t, %out{{.*[[:space:]]+}}^
// CHECK-NEXT: overlap.mlir:[[@LINE+6]]:3: note: this op uses both buffers
// CHECK-NEXT: linalg.transpose ins{{.*[[:space:]]+}}^
// CHECK-NEXT: overlap.mlir:[[@LINE+5]]:3: note: what would help: pydps finds no way to do without it

func.func @main(%out: memref<4x4xf32>) {
  %t = memref.alloc() : memref<4x4xf32>
  linalg.transpose ins(%out : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
  memref.copy %t, %out : memref<4x4xf32> to memref<4x4xf32>
  memref.dealloc %t : memref<4x4xf32>
  return
}
