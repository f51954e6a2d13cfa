// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t
// RUN: pydps-opt %t | diff %t -

// The size function of the first run is no name clash in the second.
// CHECK-LABEL: func.func @main(
// CHECK: func.func @main_result_dims(
func.func @main(%n: index, %x: f32, %c: i1) -> (tensor<?xf32>, tensor<?xf32>) {
  %e = tensor.empty(%n) : tensor<?xf32>
  %t = linalg.fill ins(%x : f32) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  %fixed = tensor.cast %t : tensor<?xf32> to tensor<2xf32>
  %r = scf.if %c -> tensor<?xf32> {
    scf.yield %t : tensor<?xf32>
  } else {
    %loose = tensor.cast %fixed : tensor<2xf32> to tensor<?xf32>
    scf.yield %loose : tensor<?xf32>
  }
  return %r, %t : tensor<?xf32>, tensor<?xf32>
}
