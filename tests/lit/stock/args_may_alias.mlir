// RUN: pydps script --args-may-alias -o %t.library
// RUN: %mlir-opt %s -o %t.after \
// RUN:   --transform-preload-library=transform-library-paths=%t.library --transform-interpreter
// RUN: FileCheck %s --input-file=%t.after
// RUN: pydps check --args-may-alias %s %t.after

// Without the pattern, every copy stays.
// RUN: pydps script --patterns=alloc-to-arg -o %t.library
// RUN: %mlir-opt %s --transform-preload-library=transform-library-paths=%t.library --transform-interpreter \
// RUN:   | FileCheck %s --check-prefix=ALL
// ALL-COUNT-2: memref.copy

!m = memref<2x2xf32>

// CHECK-LABEL: func.func @reads_another_argument(
// CHECK: memref.copy
func.func @reads_another_argument(%a: !m, %out: !m) {
  %t = memref.alloc() : !m
  linalg.transpose ins(%a : !m) outs(%t : !m) permutation = [1, 0]
  memref.copy %t, %out : !m to !m
  memref.dealloc %t : !m
  return
}

// CHECK-LABEL: func.func @reads_no_argument(
// CHECK-NEXT: linalg.fill {{.*}} outs(%arg1 :
// CHECK-NEXT: return
func.func @reads_no_argument(%x: f32, %out: !m) {
  %t = memref.alloc() : !m
  linalg.fill ins(%x : f32) outs(%t : !m)
  memref.copy %t, %out : !m to !m
  memref.dealloc %t : !m
  return
}
