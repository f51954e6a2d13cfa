// RUN: pydps-opt %s --explain -o %t 2>&1 | FileCheck %s

// CHECK: same_buffer.mlir:[[@LINE+7]]:3: remark: copy of {{.*}} stays: it moves data within one buffer [same-buffer]
// CHECK-NEXT: memref.copy %low, %high{{.*[[:space:]]+}}^
// CHECK-NEXT: same_buffer.mlir:[[@LINE+5]]:3: note: what would help: pydps finds no way to do without it

func.func @main(%all: memref<8xf32>) {
  %low = memref.subview %all[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %high = memref.subview %all[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  memref.copy %low, %high : memref<4xf32, strided<[1]>> to memref<4xf32, strided<[1], offset: 4>>
  return
}
