// RUN: pydps-opt %s --workspace --explain -o %t 2>&1 | FileCheck %s

// CHECK: parallel.mlir:[[@LINE+9]]:10: remark: allocation of {{.*}} stays: parallel iterations would come to share bytes [parallel]
// CHECK-NEXT: %t = memref.alloc{{.*[[:space:]]+}}^
// CHECK-NEXT: parallel.mlir:[[@LINE+6]]:3: note: the iterations of this op run in parallel
// CHECK-NEXT: scf.forall {{.*[[:space:]]+}}^
// CHECK-NEXT: parallel.mlir:[[@LINE+5]]:10: note: what would help: make the loop sequential, or let the arguments bound its trip count

func.func @main(%a: memref<4xf32>, %out: memref<4xf32>, %count: memref<index>) {
  %n = memref.load %count[] : memref<index>
  scf.forall (%i) in (%n) {
    %t = memref.alloc() : memref<4xf32>
    linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
    %x = memref.load %t[%i] : memref<4xf32>
    memref.store %x, %out[%i] : memref<4xf32>
    memref.dealloc %t : memref<4xf32>
  }
  return
}
