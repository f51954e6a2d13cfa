// RUN: pydps-opt %s --explain -o %t 2>&1 | FileCheck %s

// CHECK: freed.mlir:[[@LINE+8]]:3: remark: copy of {{.*}} stays: the other buffer is freed too early [freed]
// CHECK-NEXT: memref.copy %a, %t{{.*[[:space:]]+}}^
// CHECK-NEXT: freed.mlir:[[@LINE+7]]:3: note: it is freed here
// CHECK-NEXT: memref.dealloc %a{{.*[[:space:]]+}}^
// CHECK-NEXT: freed.mlir:[[@LINE+4]]:3: note: what would help: free it after the temporary's last use

func.func @main(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  memref.copy %a, %t : memref<4xf32> to memref<4xf32>
  memref.dealloc %a : memref<4xf32>
  linalg.add ins(%t, %out : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %t : memref<4xf32>
  return
}
