// RUN: %run-passes %s --pass='split for workspace' --workspace | FileCheck %s

// The bytes of %t are free between its live ranges.
// CHECK: memref.alloc() {pydps.unused}
// CHECK: %[[ONE:.*]] = memref.alloc() {pydps.tmp.introduced}
// CHECK-NEXT: linalg.exp {{.*}} outs(%[[ONE]] :
// CHECK: %[[TWO:.*]] = memref.alloc() {pydps.tmp.introduced}
// CHECK-NEXT: linalg.log {{.*}} outs(%[[TWO]] :
!m = memref<4xf32>
func.func @f(%a: !m, %first: !m, %second: !m) {
  %t = memref.alloc() : !m
  linalg.exp ins(%a : !m) outs(%t : !m)
  memref.copy %t, %first : !m to !m
  linalg.log ins(%a : !m) outs(%t : !m)
  memref.copy %t, %second : !m to !m
  return
}
