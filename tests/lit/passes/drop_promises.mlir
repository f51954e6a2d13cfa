// RUN: %run-passes %s --pass='drop promises' | FileCheck %s

// CHECK: memref.distinct_objects %arg0, %arg1
// CHECK-NOT: memref.distinct_objects
!m = memref<4xf32>
func.func @f(%a: !m, %b: !m) {
  %t = memref.alloc() : !m
  %x, %y = memref.distinct_objects %a, %b : !m, !m
  %z, %u = memref.distinct_objects %a, %t : !m, !m
  return
}
