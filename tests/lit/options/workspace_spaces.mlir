// RUN: pydps-opt %s --workspace --workspace-spaces -o %t
// RUN: %within-bounds %s %t
// RUN: pydps check %s %t
// RUN: FileCheck %s --input-file=%t

// An accelerator has no allocator for its scratchpad; the temporaries there need fixed offsets.
// expect: allocs<=0 copies<=2
// flags: --workspace --workspace-spaces
// CHECK: %arg2: memref<128xi8, 1> {pydps.workspace})
func.func @main(%a: memref<4x4xf32>, %o: memref<4x4xf32>) {
  %x = memref.alloc() : memref<4x4xf32, 1>
  %y = memref.alloc() : memref<4x4xf32, 1>
  linalg.copy ins(%a : memref<4x4xf32>) outs(%x : memref<4x4xf32, 1>)
  linalg.transpose ins(%x : memref<4x4xf32, 1>) outs(%y : memref<4x4xf32, 1>) permutation = [1, 0]
  linalg.copy ins(%y : memref<4x4xf32, 1>) outs(%o : memref<4x4xf32>)
  return
}
