// RUN: pydps-opt %s --minimize-memory -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// The op uses its indices in a body that is not printed, so a tile of it would start anew at 0.
// CHECK: linalg.fill_rng_2d {{.*}} : memref<23x17xf32>)
func.func @main(%n: i32) -> (tensor<23xf32>) {
  %z = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<23x17xf32>
  %lo = arith.constant 0.0 : f64
  %hi = arith.constant 1.0 : f64
  %t = linalg.fill_rng_2d ins(%lo, %hi, %n : f64, f64, i32) outs(%e : tensor<23x17xf32>) -> tensor<23x17xf32>
  %s_f_e = tensor.empty() : tensor<23xf32>
  %s_f = linalg.fill ins(%z : f32) outs(%s_f_e : tensor<23xf32>) -> tensor<23xf32>
  %s = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]} ins(%t : tensor<23x17xf32>) outs(%s_f : tensor<23xf32>) {
  ^bb0(%a: f32, %o: f32):
    %r = arith.addf %a, %o : f32
    linalg.yield %r : f32
  } -> tensor<23xf32>
  return %s : tensor<23xf32>
}
