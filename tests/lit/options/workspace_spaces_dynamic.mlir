// RUN: pydps-opt %s --workspace-spaces --require=no-alloc -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

func.func private @flip(%a: memref<?x?xf32>, %n: index) {
  %near = memref.alloca(%n, %n) : memref<?x?xf32, 2>
  linalg.transpose ins(%a : memref<?x?xf32>) outs(%near : memref<?x?xf32, 2>) permutation = [1, 0]
  linalg.add ins(%near, %a : memref<?x?xf32, 2>, memref<?x?xf32>) outs(%a : memref<?x?xf32>)
  return
}

// The default space comes last. The size function gives the sizes that the types leave open.
// CHECK-LABEL: func.func @main(
// CHECK-SAME: memref<16xi8, 1> {pydps.workspace}, %{{.*}}: memref<?xi8, 2> {pydps.workspace}, %{{.*}}: memref<?xi8> {pydps.workspace})
// CHECK: func.func @main_workspace_size({{.*}}) -> (index, index)
func.func @main(%x: f32, %n: index) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %t = memref.alloc(%n, %n) : memref<?x?xf32>
  %small = memref.alloca() : memref<4xf32, 1>
  linalg.fill ins(%x : f32) outs(%t : memref<?x?xf32>)
  linalg.fill ins(%x : f32) outs(%small : memref<4xf32, 1>)
  call @flip(%t, %n) : (memref<?x?xf32>, index) -> ()
  %y = memref.load %t[%c0, %c0] : memref<?x?xf32>
  %z = memref.load %small[%c0] : memref<4xf32, 1>
  memref.dealloc %t : memref<?x?xf32>
  return %y, %z : f32, f32
}
