// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// Nothing reads %t, but a region inside the body uses its element.
// CHECK: outs(%arg1, %alloc :
#same = affine_map<(i) -> (i)>
func.func @main(%a: memref<4xf32>, %out: memref<4xf32>, %p: i1) {
  %t = memref.alloc() : memref<4xf32>
  linalg.generic {indexing_maps = [#same, #same, #same], iterator_types = ["parallel"]}
      ins(%a : memref<4xf32>) outs(%out, %t : memref<4xf32>, memref<4xf32>) {
  ^bb0(%x: f32, %y: f32, %z: f32):
    scf.if %p {
      %unused = arith.addf %z, %x : f32
    }
    linalg.yield %x, %x : f32, f32
  }
  memref.dealloc %t : memref<4xf32>
  return
}
