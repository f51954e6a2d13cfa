// RUN: pydps-opt %s --explain -o %t 2>&1 | FileCheck %s

// CHECK: layout.mlir:[[@LINE+14]]:3: remark: copy of {{.*}} stays: a user of the temporary cannot take the other buffer's layout [layout]
// CHECK-NEXT: memref.copy %t, %out{{.*[[:space:]]+}}^
// CHECK-NEXT: layout.mlir:[[@LINE+11]]:3: note: this op needs the layout that it has
// CHECK-NEXT: call @produce{{.*[[:space:]]+}}^
// CHECK-NEXT: layout.mlir:[[@LINE+10]]:3: note: what would help: let that op take a strided buffer

func.func private @produce(%x: f32, %t: memref<4xf32>) {
  linalg.fill ins(%x : f32) outs(%t : memref<4xf32>)
  return
}
func.func @main(%x: f32, %all: memref<8xf32>) {
  %out = memref.subview %all[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %t = memref.alloc() : memref<4xf32>
  call @produce(%x, %t) : (f32, memref<4xf32>) -> ()
  memref.copy %t, %out : memref<4xf32> to memref<4xf32, strided<[1], offset: 4>>
  memref.dealloc %t : memref<4xf32>
  return
}
