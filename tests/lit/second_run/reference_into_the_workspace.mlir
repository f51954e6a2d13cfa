// RUN: pydps-opt %s --workspace -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t
// RUN: pydps-opt %t --workspace | diff %t -

// A task uses %all, so a view of it stays returned. That holds once it lies in the workspace, too.
// CHECK: func.func private @half({{.*}}) -> memref<4xi32
// CHECK: func.func @main({{.*}} {pydps.workspace})
func.func private @half(%all: memref<8xi32>) -> memref<4xi32, strided<[1], offset: 4>> {
  %half = memref.subview %all[4] [4] [1] : memref<8xi32> to memref<4xi32, strided<[1], offset: 4>>
  return %half : memref<4xi32, strided<[1], offset: 4>>
}

func.func @main(%x: i32) -> (i32, i32) {
  %all = memref.alloc() : memref<8xi32>
  linalg.fill ins(%x : i32) outs(%all : memref<8xi32>)
  %half = call @half(%all) : (memref<8xi32>) -> memref<4xi32, strided<[1], offset: 4>>
  %first = affine.load %half[0] : memref<4xi32, strided<[1], offset: 4>>
  %token, %later = async.execute -> !async.value<i32> {
    %element = affine.load %all[1] : memref<8xi32>
    async.yield %element : i32
  }
  %second = async.await %later : !async.value<i32>
  memref.dealloc %all : memref<8xi32>
  return %first, %second : i32, i32
}
