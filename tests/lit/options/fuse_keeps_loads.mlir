// RUN: pydps-opt %s --fuse-elementwise -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

#m = affine_map<(i) -> (i)>

// The producer loads from %m before the fill, so it cannot fuse into its consumer.
// CHECK-LABEL: func.func @load_in_a_producer(
// CHECK: memref.load
// CHECK: linalg.fill
func.func @load_in_a_producer(%a: tensor<4xf32>, %m: memref<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %e = tensor.empty() : tensor<4xf32>
  %x = linalg.generic {indexing_maps = [#m, #m], iterator_types = ["parallel"]} ins(%a : tensor<4xf32>) outs(%e : tensor<4xf32>) {
  ^bb0(%p: f32, %q: f32):
    %v = memref.load %m[%c0] : memref<4xf32>
    %s = arith.addf %p, %v : f32
    linalg.yield %s : f32
  } -> tensor<4xf32>
  %k = arith.constant 5.0 : f32
  linalg.fill ins(%k : f32) outs(%m : memref<4xf32>)
  %y = arith.mulf %x, %a : tensor<4xf32>
  return %y : tensor<4xf32>
}
