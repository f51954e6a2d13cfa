// RUN: pydps script -o %t.library
// RUN: %mlir-opt %s -o %t.after \
// RUN:   --transform-preload-library=transform-library-paths=%t.library --transform-interpreter
// RUN: pydps check %s %t.after

// One-Shot's analysis does not see that %s may be %e.
func.func @main(%a: tensor<4xf32>, %n: index, %x: f32) -> (tensor<4xf32>, tensor<4xf32>) {
  %c0 = arith.constant 0 : index
  %e = math.exp %a : tensor<4xf32>
  %s = scf.index_switch %n -> tensor<4xf32>
  case 2 { scf.yield %e : tensor<4xf32> }
  default { %f = arith.negf %a : tensor<4xf32>
    scf.yield %f : tensor<4xf32> }
  %r = tensor.insert %x into %s[%c0] : tensor<4xf32>
  return %r, %e : tensor<4xf32>, tensor<4xf32>
}
