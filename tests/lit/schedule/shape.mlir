// RUN: pydps-opt %S/Inputs/two_layers_any_batch.mlir --shape 0=3x16 --workspace | FileCheck %s --check-prefix=LINALG
// RUN: pydps check %S/Inputs/two_layers_any_batch.mlir --shape 0=3x16 --workspace
// LINALG: @main(%arg0: memref<3x16xf32>, {{.*}} memref<3x16xf32> {pydps.result = 0 : i64}, %arg4: memref<768xi8>
// LINALG-NOT: ?

// RUN: pydps-opt %s --shape 0=2x6 --shape @main:1=2x4 | FileCheck %s
// RUN: pydps check %s --shape 0=2x6 --shape 1=2x4
// CHECK: @main(%arg0: memref<2x6xf32>, %arg1: memref<2x4xf32>, %arg2: memref<2x2x2xf32> {pydps.result = 0 : i64})
func.func @main(%x: tensor<?x6xf32>, %y: tensor<?x4xf32>) -> tensor<?x2x2xf32> {
  %start = tosa.const_shape {values = dense<[0, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = dense<[-1, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %shape = tosa.const_shape {values = dense<[-1, 2, 2]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %part = tosa.slice %x, %start, %size : (tensor<?x6xf32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<?x4xf32>
  %sum = tosa.add %part, %y : (tensor<?x4xf32>, tensor<?x4xf32>) -> tensor<?x4xf32>
  %r = tosa.reshape %sum, %shape : (tensor<?x4xf32>, !tosa.shape<3>) -> tensor<?x2x2xf32>
  return %r : tensor<?x2x2xf32>
}

// RUN: not pydps-opt %s --shape 0=2x6 --shape 1=3x4 2>&1 | FileCheck %s --check-prefix=CLASH
// CLASH: shape.mlir:9:1: error: --shape 0=2x6 --shape 1=3x4 contradicts the program
// CLASH-NEXT: shape.mlir:14:{{.*}} note:

// RUN: not pydps-opt %s --shape 0=2x7 2>&1 | FileCheck %s --check-prefix=TYPE
// TYPE: error: cannot fix the shape 0=2x7: the argument is tensor<?x6xf32>

// RUN: not pydps-opt %s --shape 2=1 2>&1 | FileCheck %s --check-prefix=NUMBER
// NUMBER: error: cannot fix the shape 2=1: @main has 2 arguments, counted from 0
