// RUN: not pydps-opt %s --workspace --split-input-file 2>&1 | FileCheck %s

func.func @f(%n: index, %x: f32) -> memref<?xf32> {
  %t = memref.alloc(%n) : memref<?xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<?xf32>)
  return %t : memref<?xf32>
}
// CHECK: name_clashes.mlir:[[@LINE+1]]:1: error: pydps needs the name @f_result_dims for the sizes of @f; rename this
func.func private @f_result_dims()

// -----

func.func @g(%a: memref<?xf32>, %n: index) {
  %t = memref.alloc(%n) : memref<?xf32>
  linalg.add ins(%a, %a : memref<?xf32>, memref<?xf32>) outs(%t : memref<?xf32>)
  linalg.add ins(%t, %a : memref<?xf32>, memref<?xf32>) outs(%a : memref<?xf32>)
  memref.dealloc %t : memref<?xf32>
  return
}
// CHECK: name_clashes.mlir:[[@LINE+1]]:1: error: pydps needs the name @g_workspace_size
memref.global @g_workspace_size : memref<index>
