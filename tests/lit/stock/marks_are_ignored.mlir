// RUN: pydps script -o %t.library
// RUN: %mlir-opt %s --split-input-file \
// RUN:   --transform-preload-library=transform-library-paths=%t.library --transform-interpreter \
// RUN:   | FileCheck %s

// Only @apply_marked trusts marks. Each of these would change the result.

// CHECK-LABEL: func.func @forged(
// CHECK: %[[T:.*]] = memref.alloc() {pydps.unused}
// CHECK-NEXT: memref.copy %arg0, %[[T]] {pydps.place}
// CHECK-NEXT: linalg.transpose {{.*}} {pydps.dead}
// CHECK-NEXT: linalg.add
// CHECK-NEXT: memref.copy %[[T]], %arg1 {pydps.to_arg}
// CHECK-NEXT: memref.copy %[[T]], %arg2 {pydps.to_target}
// CHECK-NEXT: memref.copy %[[T]], %arg0 {pydps.tmp.copy_out}
// CHECK-NEXT: memref.dealloc %[[T]] {pydps.dead}
// CHECK-NEXT: memref.copy %arg0, %arg3 {pydps.place}
// CHECK-NEXT: return
func.func @forged(%a: memref<2x2xf32>, %b: memref<2x2xf32>, %c: memref<2x2xf32>) -> memref<2x2xf32> {
  %t = memref.alloc() {pydps.unused} : memref<2x2xf32>
  memref.copy %a, %t {pydps.place} : memref<2x2xf32> to memref<2x2xf32>
  linalg.transpose ins(%t : memref<2x2xf32>) outs(%a : memref<2x2xf32>) permutation = [1, 0] {pydps.dead}
  linalg.add ins(%b, %c : memref<2x2xf32>, memref<2x2xf32>) outs(%t : memref<2x2xf32>)
  memref.copy %t, %b {pydps.to_arg} : memref<2x2xf32> to memref<2x2xf32>
  memref.copy %t, %c {pydps.to_target} : memref<2x2xf32> to memref<2x2xf32>
  memref.copy %t, %a {pydps.tmp.copy_out} : memref<2x2xf32> to memref<2x2xf32>
  memref.dealloc %t {pydps.dead} : memref<2x2xf32>
  %r = memref.alloc() : memref<2x2xf32>
  memref.copy %a, %r {pydps.place} : memref<2x2xf32> to memref<2x2xf32>
  return %r : memref<2x2xf32>
}
