// RUN: %run-passes %s --pass='narrow scratch arguments' | FileCheck %s

// Only a function that the module calls loses the annotation.
// CHECK: @callee(%arg0: memref<4xf32>)
// CHECK: @caller(%arg0: memref<4xf32> {pydps.tmp.scratch})
!m = memref<4xf32>
func.func private @callee(%a: !m {pydps.tmp.scratch}) {
  return
}
func.func @caller(%a: !m {pydps.tmp.scratch}) {
  call @callee(%a) : (!m) -> ()
  return
}
