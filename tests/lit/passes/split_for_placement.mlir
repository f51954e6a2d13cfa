// RUN: %run-passes %s --pass='split for placement' | FileCheck %s

// No one place suits all of %t, but each live range has one.
// CHECK: memref.alloc() {pydps.unused}
// CHECK: %[[ONE:.*]] = memref.alloc() {pydps.tmp.introduced}
// CHECK-NEXT: linalg.exp {{.*}} outs(%[[ONE]] :
// CHECK: %[[TWO:.*]] = memref.alloc() {pydps.tmp.introduced}
// CHECK-NEXT: linalg.add {{.*}} outs(%[[TWO]] :
!m = memref<4xf32>
func.func @f(%a: !m, %first: !m, %second: !m) {
  %t = memref.alloc() : !m
  linalg.exp ins(%a : !m) outs(%t : !m)
  memref.copy %t, %first : !m to !m
  linalg.add ins(%first, %second : !m, !m) outs(%t : !m)
  memref.copy %t, %second : !m to !m
  return
}
