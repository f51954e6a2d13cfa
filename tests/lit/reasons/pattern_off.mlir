// RUN: pydps-opt %s --patterns=alloc-to-arg --explain -o %t 2>&1 | FileCheck %s

// CHECK: pattern_off.mlir:[[@LINE+7]]:3: remark: copy of {{.*}} stays: the pattern that removes it is switched off [pattern-off]
// CHECK-NEXT: memref.copy %t, %out{{.*[[:space:]]+}}^
// CHECK-NEXT: pattern_off.mlir:[[@LINE+5]]:3: note: what would help: add it to --patterns

func.func @main(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}
