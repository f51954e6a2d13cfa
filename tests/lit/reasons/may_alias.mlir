// RUN: pydps-opt %s --args-may-alias --explain -o %t 2>&1 | FileCheck %s

// CHECK: may_alias.mlir:[[@LINE+11]]:3: remark: copy of {{.*}} stays: another buffer, which may overlap, is used in between [may-alias]
// CHECK-NEXT: memref.copy %t, %out{{.*[[:space:]]+}}^
// CHECK-NEXT: may_alias.mlir:[[@LINE+8]]:3: note: it is used here
// CHECK-NEXT: linalg.mul ins{{.*[[:space:]]+}}^
// CHECK-NEXT: may_alias.mlir:[[@LINE+7]]:3: note: what would help: leave out --args-may-alias, if written arguments overlap nothing

func.func @main(%x: f32, %out: memref<4xf32>, %other: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<4xf32>)
  linalg.mul ins(%t, %t : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  linalg.mul ins(%other, %other : memref<4xf32>, memref<4xf32>) outs(%other : memref<4xf32>)
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}
