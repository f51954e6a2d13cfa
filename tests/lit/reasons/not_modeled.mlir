// RUN: pydps-opt %s --explain -o %t 2>&1 | FileCheck %s

// CHECK: not_modeled.mlir:[[@LINE+5]]:12: remark: allocation of {{.*}} stays: pydps leaves reallocations, and clones with unusual layouts, alone [not-modeled]
// CHECK-NEXT: %grown = memref.realloc %a{{.*[[:space:]]+}}^
// CHECK-NEXT: not_modeled.mlir:[[@LINE+3]]:12: note: what would help: spell it as memref.alloc and memref.copy

func.func @main(%a: memref<4xf32>, %x: f32, %out: memref<8xf32>) {
  %grown = memref.realloc %a : memref<4xf32> to memref<8xf32>
  linalg.fill ins(%x : f32) outs(%grown : memref<8xf32>)
  linalg.add ins(%grown, %out : memref<8xf32>, memref<8xf32>) outs(%out : memref<8xf32>)
  memref.dealloc %grown : memref<8xf32>
  return
}
