// RUN: pydps-opt %s --explain -o %t 2>&1 | FileCheck %s

// CHECK: no_temporary.mlir:[[@LINE+5]]:3: remark: copy of {{.*}} stays: neither side is a whole temporary, so neither can move into the other [no-temporary]
// CHECK-NEXT: memref.copy %a, %out{{.*[[:space:]]+}}^
// CHECK-NEXT: no_temporary.mlir:[[@LINE+3]]:3: note: what would help: nothing can; the caller must find these elements in another buffer

func.func @main(%a: memref<4xf32>, %out: memref<4xf32>) {
  memref.copy %a, %out : memref<4xf32> to memref<4xf32>
  return
}
