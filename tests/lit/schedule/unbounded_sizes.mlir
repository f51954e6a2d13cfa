// A size that only a run tells fits no budget, however small it is for small arguments.

// RUN: split-file %s %t
// RUN: not pydps-opt %t/late_growth.mlir --memory-budget=1MiB 2>&1 | FileCheck %s
// RUN: not pydps-opt %t/on_the_heap.mlir --memory-budget=1MiB 2>&1 | FileCheck %s
// CHECK: error: no schedule fits in 1,048,576 bytes; {{.*}} grows with them

//--- late_growth.mlir
func.func @main(%n: index, %x: f32, %out: memref<f32>) {
  %size = affine.max affine_map<()[n] -> (n - 2000, 1)>()[%n]
  %t = memref.alloc(%size) : memref<?xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<?xf32>)
  linalg.dot ins(%t, %t : memref<?xf32>, memref<?xf32>) outs(%out : memref<f32>)
  memref.dealloc %t : memref<?xf32>
  return
}

//--- on_the_heap.mlir
func.func @main(%count: memref<index>, %x: f32, %out: memref<f32>) {
  %size = memref.load %count[] : memref<index>
  %t = memref.alloc(%size) : memref<?xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<?xf32>)
  linalg.dot ins(%t, %t : memref<?xf32>, memref<?xf32>) outs(%out : memref<f32>)
  memref.dealloc %t : memref<?xf32>
  return
}
