// RUN: pydps-opt %s --explain -o %t 2>&1 | FileCheck %s

// CHECK: intermediate.mlir:[[@LINE+5]]:8: remark: allocation of {{.*}} stays: it holds an intermediate value [intermediate]
// CHECK-NEXT: %t = memref.alloc{{.*[[:space:]]+}}^
// CHECK-NEXT: intermediate.mlir:[[@LINE+3]]:8: note: what would help: --workspace

func.func @main(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  linalg.add ins(%t, %out : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %t : memref<4xf32>
  return
}
