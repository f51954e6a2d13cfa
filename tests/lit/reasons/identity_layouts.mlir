// RUN: pydps-opt %s --identity-layouts --explain -o %t 2>&1 | FileCheck %s

// CHECK: identity_layouts.mlir:[[@LINE+8]]:3: remark: copy of {{.*}} stays: removing it would give an op a strided buffer [identity-layouts]
// CHECK-NEXT: memref.copy %t, %out{{.*[[:space:]]+}}^
// CHECK-NEXT: identity_layouts.mlir:[[@LINE+6]]:3: note: what would help: leave out --identity-layouts

func.func @main(%a: memref<4xf32>, %all: memref<8xf32>) {
  %out = memref.subview %all[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  memref.copy %t, %out : memref<4xf32> to memref<4xf32, strided<[1], offset: 4>>
  memref.dealloc %t : memref<4xf32>
  return
}
