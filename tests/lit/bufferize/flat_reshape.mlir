// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t

// The reshape has its source's size, so the result's is known.
// CHECK: pydps.result = 0
func.func @f(%a: tensor<?xf32>, %n: index, %p: i1) -> tensor<?xf32> {
  %e = math.exp %a : tensor<?xf32>
  %r = scf.if %p -> tensor<?xf32> {
    %shape = tensor.from_elements %n : tensor<1xindex>
    %same = tensor.reshape %e(%shape) : (tensor<?xf32>, tensor<1xindex>) -> tensor<?xf32>
    scf.yield %same : tensor<?xf32>
  } else {
    scf.yield %e : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}
