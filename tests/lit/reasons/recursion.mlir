// RUN: pydps-opt %s --workspace --explain -o %t 2>&1 | FileCheck %s

// CHECK: recursion.mlir:[[@LINE+6]]:8: remark: allocation of {{.*}} stays: the function is recursive, so no workspace is big enough [recursion]
// CHECK-NEXT: %t = memref.alloc{{.*[[:space:]]+}}^
// CHECK-NEXT: recursion.mlir:[[@LINE+4]]:8: note: what would help: use a loop

func.func @main(%a: memref<4xf32>, %out: memref<4xf32>, %again: i1) {
  %no = arith.constant false
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  scf.if %again {
    func.call @main(%t, %out, %no) : (memref<4xf32>, memref<4xf32>, i1) -> ()
  }
  linalg.add ins(%t, %out : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %t : memref<4xf32>
  return
}
