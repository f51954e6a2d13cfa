// RUN: pydps-opt %s --explain -o %t 2>&1 | FileCheck %s

// CHECK: outside_function.mlir:[[@LINE+6]]:1: remark: copy of {{.*}} stays: it is not in a func.func [outside-function]
// CHECK-NEXT: memref.copy %a, %b{{.*[[:space:]]+}}^
// CHECK-NEXT: outside_function.mlir:[[@LINE+4]]:1: note: what would help: move it into a func.func

%a = memref.get_global @a : memref<4xf32>
%b = memref.get_global @b : memref<4xf32>
memref.copy %a, %b : memref<4xf32> to memref<4xf32>
memref.global "private" @a : memref<4xf32> = dense<1.0>
memref.global "private" @b : memref<4xf32> = dense<2.0>
