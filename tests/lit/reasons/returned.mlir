// RUN: pydps-opt %s --explain -o %t 2>&1 | FileCheck %s

// CHECK: returned.mlir:[[@LINE+7]]:8: remark: allocation of {{.*}} stays: it is returned, and other code relies on this very buffer [returned]
// CHECK-NEXT: %t = memref.alloc{{.*[[:space:]]+}}^
// CHECK-NEXT: returned.mlir:[[@LINE+7]]:3: note: it is returned here
// CHECK-NEXT: return %t, %t{{.*[[:space:]]+}}^
// CHECK-NEXT: returned.mlir:[[@LINE+3]]:8: note: what would help: let callers use the result as a value

func.func private @twice(%x: f32) -> (memref<4xf32>, memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<4xf32>)
  return %t, %t : memref<4xf32>, memref<4xf32>
}
func.func @main(%x: f32, %out: memref<4xf32>) {
  %first, %second = call @twice(%x) : (f32) -> (memref<4xf32>, memref<4xf32>)
  linalg.exp ins(%out : memref<4xf32>) outs(%first : memref<4xf32>)
  linalg.exp ins(%second : memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %first : memref<4xf32>
  return
}
