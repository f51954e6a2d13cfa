// RUN: %run-passes %s --pass='drop stale marks' | FileCheck %s

// Nothing has proved the marks and annotations of the input.
// CHECK: func.func @f(
// CHECK-NOT: pydps
!m = memref<4xf32>
func.func @f(%a: !m {pydps.tmp.scratch}, %b: !m) {
  memref.copy %a, %b {pydps.dead, pydps.tmp.introduced} : !m to !m
  return
}
