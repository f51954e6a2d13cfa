// RUN: pydps-opt %s --minimize-memory -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// MLIR would use the constant outside the pad that holds it, so the script hoists that first.
// CHECK: memref<{{[0-9][0-9][0-9]}}xi8> {pydps.workspace}
func.func @main(%x: tensor<23x17xf32>, %w: tensor<4xf32>) -> (tensor<23xf32>) {
  %z = arith.constant 0.0 : f32
  %t_e = tensor.empty() : tensor<23x17xf32>
  %t = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%x : tensor<23x17xf32>) outs(%t_e : tensor<23x17xf32>) {
  ^bb0(%a: f32, %o: f32):
    %r = math.tanh %a : f32
    linalg.yield %r : f32
  } -> tensor<23x17xf32>
  %p = tensor.pad %t low[2, 0] high[1, 0] {
  ^bb0(%i: index, %j: index):
    %y = arith.constant 0.5 : f32
    tensor.yield %y : f32
  } : tensor<23x17xf32> to tensor<26x17xf32>
  %f_e = tensor.empty() : tensor<23x17xf32>
  %f = linalg.fill ins(%z : f32) outs(%f_e : tensor<23x17xf32>) -> tensor<23x17xf32>
  %c = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i + k, j)>, affine_map<(i, j, k) -> (k)>, affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%p, %w : tensor<26x17xf32>, tensor<4xf32>) outs(%f : tensor<23x17xf32>) {
  ^bb0(%a: f32, %b: f32, %o: f32):
    %m = arith.mulf %a, %b : f32
    %r = arith.addf %m, %o : f32
    linalg.yield %r : f32
  } -> tensor<23x17xf32>
  %s_f_e = tensor.empty() : tensor<23xf32>
  %s_f = linalg.fill ins(%z : f32) outs(%s_f_e : tensor<23xf32>) -> tensor<23xf32>
  %s = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]} ins(%c : tensor<23x17xf32>) outs(%s_f : tensor<23xf32>) {
  ^bb0(%a: f32, %o: f32):
    %r = arith.addf %a, %o : f32
    linalg.yield %r : f32
  } -> tensor<23xf32>
  return %s : tensor<23xf32>
}
