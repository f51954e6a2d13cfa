// RUN: %run-passes %s --pass='plan frees' | FileCheck %s

// The allocation goes just before its first use, and a free just after its last.
// CHECK: linalg.exp
// CHECK-NEXT: %[[T:.*]] = memref.alloc()
// CHECK-NEXT: linalg.log
// CHECK-NEXT: linalg.add
// CHECK-NEXT: memref.dealloc %[[T]]
// CHECK-NEXT: linalg.abs
!m = memref<4xf32>
func.func @f(%a: !m) {
  %t = memref.alloc() : !m
  linalg.exp ins(%a : !m) outs(%a : !m)
  linalg.log ins(%a : !m) outs(%t : !m)
  linalg.add ins(%a, %t : !m, !m) outs(%a : !m)
  linalg.abs ins(%a : !m) outs(%a : !m)
  return
}
