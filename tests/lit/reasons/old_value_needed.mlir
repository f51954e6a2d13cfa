// RUN: pydps-opt %s --explain -o %t 2>&1 | FileCheck %s

// CHECK: old_value_needed.mlir:[[@LINE+10]]:3: remark: copy of {{.*}} stays: writing in place would destroy contents that are still needed [old-value-needed]
// CHECK-NEXT: memref.copy %t, %out{{.*[[:space:]]+}}^
// CHECK-NEXT: old_value_needed.mlir:[[@LINE+7]]:3: note: the old contents are needed here
// CHECK-NEXT: linalg.mul ins{{.*[[:space:]]+}}^
// CHECK-NEXT: old_value_needed.mlir:[[@LINE+6]]:3: note: what would help: use them before the temporary is written; in this order, pydps finds no way to do without it

func.func @main(%a: memref<4xf32>, %out: memref<4xf32>, %other: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  linalg.mul ins(%out, %out : memref<4xf32>, memref<4xf32>) outs(%other : memref<4xf32>)
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}
