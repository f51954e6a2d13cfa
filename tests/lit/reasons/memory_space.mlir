// RUN: pydps-opt %s --explain -o %t 2>&1 | FileCheck %s

// CHECK: memory_space.mlir:[[@LINE+7]]:3: remark: copy of {{.*}} stays: the buffer is in another memory space [memory-space]
// CHECK-NEXT: memref.copy %t, %out{{.*[[:space:]]+}}^
// CHECK-NEXT: memory_space.mlir:[[@LINE+5]]:3: note: what would help: pydps finds no way to do without it

func.func @main(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32, 1>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32, 1>)
  memref.copy %t, %out : memref<4xf32, 1> to memref<4xf32>
  memref.dealloc %t : memref<4xf32, 1>
  return
}
