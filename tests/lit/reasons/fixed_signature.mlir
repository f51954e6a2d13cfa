// RUN: pydps-opt %s --explain -o %t 2>&1 | FileCheck %s

// CHECK: fixed_signature.mlir:[[@LINE+5]]:8: remark: allocation of {{.*}} stays: the function's signature is fixed: its address is taken, or an earlier run set it [fixed-signature]
// CHECK-NEXT: %t = memref.alloc{{.*[[:space:]]+}}^
// CHECK-NEXT: fixed_signature.mlir:[[@LINE+3]]:8: note: what would help: call the function directly, or start from the original program

func.func @make(%x: f32) -> memref<4xf32> {
  %t = memref.alloc() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<4xf32>)
  return %t : memref<4xf32>
}
func.func @address() -> ((f32) -> memref<4xf32>) {
  %f = func.constant @make : (f32) -> memref<4xf32>
  return %f : (f32) -> memref<4xf32>
}
