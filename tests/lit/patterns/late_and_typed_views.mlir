// RUN: pydps-opt %s | FileCheck %s --implicit-check-not=memref.alloc --implicit-check-not=memref.copy
// RUN: pydps check %s

!m = memref<4xf32>

// CHECK-LABEL: func.func @target_is_picked_late(
// CHECK-NEXT: %[[TARGET:.*]] = arith.select
// CHECK-NEXT: linalg.add {{.*}} outs(%[[TARGET]] :
func.func @target_is_picked_late(%a: !m, %x: !m, %y: !m, %flag: i1) {
  %t = memref.alloc() : !m
  linalg.add ins(%a, %a : !m, !m) outs(%t : !m)
  %target = arith.select %flag, %x, %y : !m
  memref.copy %t, %target : !m to !m
  memref.dealloc %t : !m
  return
}

// CHECK-LABEL: func.func @bytes_with_one_view(
// CHECK: linalg.add {{.*}} outs(%arg1 :
func.func @bytes_with_one_view(%a: !m) -> !m {
  %c0 = arith.constant 0 : index
  %bytes = memref.alloc() : memref<16xi8>
  %t = memref.view %bytes[%c0][] : memref<16xi8> to !m
  linalg.add ins(%a, %a : !m, !m) outs(%t : !m)
  return %t : !m
}
