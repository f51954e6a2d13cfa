// RUN: pydps-opt %s | FileCheck %s
// RUN: pydps-opt %s --emit=tensor -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// On tensors and on buffers the same results get out-params, and the same size function.
// CHECK: func.func @main({{.*}}<?xf32> {{.*}}pydps.result = 0
// CHECK-SAME: <?xf32> {{.*}}pydps.result = 1
// CHECK: func.func @main_result_dims({{.*}}) -> (index, index) attributes {llvm.emit_c_interface}
// >>> main(1.0, 1)
// ([1.0, 1.0, 1.0], [1.0, 1.0])
func.func @main(%x: f32, %n: index) -> (tensor<?xf32>, tensor<?xf32>) attributes {llvm.emit_c_interface} {
  %at_least_three = affine.max affine_map<(n) -> (n, 3)>(%n)
  %twice = index.add %n, %n
  %first = tensor.splat %x[%at_least_three] : tensor<?xf32>
  %second = tensor.splat %x[%twice] : tensor<?xf32>
  return %first, %second : tensor<?xf32>, tensor<?xf32>
}
