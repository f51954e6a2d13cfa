// RUN: pydps-opt %s --explain -o %t 2>&1 | FileCheck %s

// CHECK: conditional.mlir:[[@LINE+13]]:5: remark: copy of {{.*}} stays: the other buffer is only known to fit on some of the paths that use the temporary [conditional]
// CHECK-NEXT: memref.copy %t, %window{{.*[[:space:]]+}}^
// CHECK-NEXT: conditional.mlir:[[@LINE+7]]:3: note: this can run without the copy
// CHECK-NEXT: linalg.add ins{{.*[[:space:]]+}}^
// CHECK-NEXT: conditional.mlir:[[@LINE+9]]:5: note: what would help: allocate the temporary with the other buffer's sizes, or on the same paths as the copy

func.func @main(%a: memref<4xf32>, %out: memref<4xf32>, %offset: index, %fits: i1) {
  %big = memref.alloc() : memref<8xf32>
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  linalg.add ins(%t, %out : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  scf.if %fits {
    %window = memref.subview %big[%offset] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: ?>>
    memref.copy %t, %window : memref<4xf32> to memref<4xf32, strided<[1], offset: ?>>
    linalg.add ins(%window, %out : memref<4xf32, strided<[1], offset: ?>>, memref<4xf32>) outs(%out : memref<4xf32>)
  }
  %x = memref.load %big[%offset] : memref<8xf32>
  vector.print %x : f32
  memref.dealloc %big : memref<8xf32>
  memref.dealloc %t : memref<4xf32>
  return
}
