// RUN: pydps-opt %s --explain -o %t 2>&1 | FileCheck %s

// CHECK: unsupported_type.mlir:[[@LINE+7]]:3: remark: copy of {{.*}} stays: the buffer is unranked or empty, or has an unusual layout or element type [unsupported-type]
// CHECK-NEXT: memref.copy %t, %out{{.*[[:space:]]+}}^
// CHECK-NEXT: unsupported_type.mlir:[[@LINE+5]]:3: note: what would help: use a ranked buffer with a strided layout

func.func @main(%a: memref<4xf32>, %out: memref<*xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  memref.copy %t, %out : memref<4xf32> to memref<*xf32>
  memref.dealloc %t : memref<4xf32>
  return
}
