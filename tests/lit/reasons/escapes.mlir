// RUN: pydps-opt %s --explain -o %t 2>&1 | FileCheck %s

// CHECK: escapes.mlir:[[@LINE+11]]:3: remark: copy of {{.*}} stays: the buffer's address is observed or kept [escapes]
// CHECK-NEXT: memref.copy %t, %out{{.*[[:space:]]+}}^
// CHECK-NEXT: escapes.mlir:[[@LINE+8]]:3: note: this op may keep it
// CHECK-NEXT: call @keep{{.*[[:space:]]+}}^
// CHECK-NEXT: escapes.mlir:[[@LINE+7]]:3: note: what would help: --effects, to declare what that op does

func.func private @keep(memref<4xf32>)
func.func @main(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  call @keep(%t) : (memref<4xf32>) -> ()
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}
