// RUN: pydps-opt %s --explain -o %t 2>&1 | FileCheck %s

// CHECK: overwritten.mlir:[[@LINE+8]]:3: remark: copy of {{.*}} stays: the other buffer is overwritten while the temporary is still needed [overwritten]
// CHECK-NEXT: memref.copy %a, %t{{.*[[:space:]]+}}^
// CHECK-NEXT: overwritten.mlir:[[@LINE+7]]:3: note: it is overwritten here
// CHECK-NEXT: linalg.mul ins{{.*[[:space:]]+}}^
// CHECK-NEXT: overwritten.mlir:[[@LINE+4]]:3: note: what would help: overwrite it later; in this order, pydps finds no way to do without it

func.func @main(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  memref.copy %a, %t : memref<4xf32> to memref<4xf32>
  linalg.mul ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%a : memref<4xf32>)
  linalg.add ins(%t, %out : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %t : memref<4xf32>
  return
}
