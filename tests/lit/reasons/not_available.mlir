// RUN: pydps-opt %s --explain -o %t 2>&1 | FileCheck %s

// CHECK: not_available.mlir:[[@LINE+11]]:3: remark: copy of {{.*}} stays: the other buffer is not known yet when the temporary is first used [not-available]
// CHECK-NEXT: memref.copy %t, %out{{.*[[:space:]]+}}^
// CHECK-NEXT: not_available.mlir:[[@LINE+7]]:13: note: it depends on this op
// CHECK-NEXT: %offset = memref.load %where[]{{.*[[:space:]]+}}^
// CHECK-NEXT: not_available.mlir:[[@LINE+7]]:3: note: what would help: compute its sizes and offsets before the temporary's producer

func.func @main(%a: memref<4xf32>, %all: memref<8xf32>, %where: memref<index>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %offset = memref.load %where[] : memref<index>
  %out = memref.subview %all[%offset] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: ?>>
  memref.copy %t, %out : memref<4xf32> to memref<4xf32, strided<[1], offset: ?>>
  memref.dealloc %t : memref<4xf32>
  return
}
