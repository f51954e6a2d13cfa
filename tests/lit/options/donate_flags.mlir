// RUN: not pydps-opt %s --donate first 2>&1 | FileCheck %s --check-prefix=SYNTAX
// SYNTAX: donate takes ARG:RESULT or @function:ARG:RESULT, not 'first'

// RUN: not pydps-opt %s --donate @missing:0:0 2>&1 | FileCheck %s --check-prefix=NAME
// NAME: error: cannot donate @missing:0:0: no functions with a body have that name

// RUN: not pydps-opt %s --donate 0:0 --donate 1:0 2>&1 | FileCheck %s --check-prefix=TWICE
// TWICE: error: cannot donate 1:0: another donation has that argument or that result

// RUN: not pydps-opt %s --donate 0:0 --patterns=in-place 2>&1 | FileCheck %s --check-prefix=PATTERN
// PATTERN: donate changes signatures, so it needs the pattern alloc-to-arg

// RUN: pydps-opt %s --explain -o %t 2>&1 | FileCheck %s --check-prefix=ADVICE
// ADVICE: what would help: --donate 1:0, if the caller can give up that argument

func.func @main(%a: tensor<4xf32>, %sum: tensor<4xf32>, %m: tensor<4x4xf32>) -> tensor<4xf32> {
  %r = linalg.matvec ins(%m, %a : tensor<4x4xf32>, tensor<4xf32>) outs(%sum : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}
