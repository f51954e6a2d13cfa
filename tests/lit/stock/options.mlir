// Someone's own sequence includes the stages.
// RUN: pydps script > %t.library
// RUN: %mlir-opt %s --transform-preload-library=transform-library-paths=%t.library,%S/Inputs/own_pipeline.mlir \
// RUN:   --transform-interpreter=entry-point=mine | FileCheck %s --check-prefix=OWN
// OWN-NOT: memref.alloc
// OWN: scf.for
// OWN: memref.store %{{.*}}, %arg1[

// Without alloc-to-arg, results are still returned.
// RUN: pydps script --patterns=copy-removal -o %t.library
// RUN: %mlir-opt %s --transform-preload-library=transform-library-paths=%t.library \
// RUN:   --transform-interpreter | FileCheck %s --check-prefix=RETURNED
// RETURNED: func.func @main(%arg0: memref<4xf32>) -> memref<4xf32>

// RUN: pydps script --emit=pdll --patterns=alloc-to-arg \
// RUN:   | FileCheck %s --check-prefix=PDLL --implicit-check-not=ComputeIn
// PDLL: Pattern AllocToArg_memref_alloc {

// RUN: pydps script --emit=pdl | %mlir-opt | FileCheck %s --check-prefix=PDL
// PDL: pdl.pattern @AllocToArg_memref_alloc
// PDL: pdl.pattern @ComputeInTarget_memref_alloc_memref_copy
// PDL: pdl.pattern @CopyOut_ComputeInArgument_0

// RUN: not pydps script --patterns=nothing -o %t.library 2>&1 | FileCheck %s --check-prefix=BAD
// RUN: grep -q __transform_main %t.library
// BAD: error: unknown pattern 'nothing'

func.func @main(%a: tensor<4xf32>) -> tensor<4xf32> {
  %r = arith.addf %a, %a : tensor<4xf32>
  return %r : tensor<4xf32>
}
