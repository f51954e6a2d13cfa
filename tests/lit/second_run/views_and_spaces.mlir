// RUN: pydps-opt %s --workspace-spaces -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps-opt %t --workspace-spaces | diff %t -

// Bytes that are only viewed go in the first run.
// CHECK-LABEL: func.func @unused_views(
// CHECK-NOT: memref.view
// CHECK: return
func.func @unused_views() {
  %c0 = arith.constant 0 : index
  %c12 = arith.constant 12 : index
  %bytes = memref.alloc() : memref<48xi8>
  %low = memref.view %bytes[%c0][] : memref<48xi8> to memref<6xf32>
  %high = memref.view %bytes[%c12][] : memref<48xi8> to memref<6xf32>
  memref.dealloc %bytes : memref<48xi8>
  return
}

// A copy to another memory space becomes no fill, also once its target is a view of a workspace.
// CHECK-LABEL: func.func @filled_source(
// CHECK: memref.copy {{.*}} to memref<4xf32, 1>
func.func @filled_source(%x: f32, %filled: memref<4xf32>, %out: memref<4xf32>) {
  linalg.fill ins(%x : f32) outs(%filled : memref<4xf32>)
  %far = memref.alloc() : memref<4xf32, 1>
  memref.copy %filled, %far : memref<4xf32> to memref<4xf32, 1>
  linalg.exp ins(%far : memref<4xf32, 1>) outs(%out : memref<4xf32>)
  return
}
