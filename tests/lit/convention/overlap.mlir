// RUN: pydps-opt %s -o %t 2> %t.notes
// RUN: FileCheck %s --input-file=%t --check-prefixes=CHECK,APART
// RUN: FileCheck %s --input-file=%t.notes --check-prefix=NOTE
// RUN: grep -c note: %t.notes | grep -x 2
// RUN: pydps check %s %t
// RUN: pydps-opt %s --args-may-alias -o %t 2> %t.notes
// RUN: FileCheck %s --input-file=%t --check-prefixes=CHECK,ALIAS
// RUN: not grep note: %t.notes
// RUN: pydps check %s %t --args-may-alias

memref.global "private" @state : memref<4x4xf32> = dense<1.0>

// One note is enough for a function.
// CHECK-LABEL: func.func @two_rewrites(
// APART-NOT: memref.copy
// ALIAS-COUNT-2: memref.copy
// NOTE-DAG: note: @two_rewrites now relies on its written arguments overlapping no other argument or global; pass --args-may-alias if they can
func.func @two_rewrites(%a: memref<4x4xf32>, %out: memref<4x4xf32>, %other: memref<4x4xf32>) {
  %t = memref.alloc() : memref<4x4xf32>
  linalg.transpose ins(%a : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
  memref.copy %t, %out : memref<4x4xf32> to memref<4x4xf32>
  memref.dealloc %t : memref<4x4xf32>
  %u = memref.alloc() : memref<4x4xf32>
  linalg.transpose ins(%a : memref<4x4xf32>) outs(%u : memref<4x4xf32>) permutation = [1, 0]
  memref.copy %u, %other : memref<4x4xf32> to memref<4x4xf32>
  memref.dealloc %u : memref<4x4xf32>
  return
}

// CHECK-LABEL: func.func @written_global(
// APART-NOT: memref.copy
// ALIAS: memref.copy
// NOTE-DAG: note: @written_global now relies on its written arguments overlapping no other argument or global; pass --args-may-alias if they can
func.func @written_global(%a: memref<4x4xf32>) {
  %out = memref.get_global @state : memref<4x4xf32>
  %t = memref.alloc() : memref<4x4xf32>
  linalg.transpose ins(%a : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
  memref.copy %t, %out : memref<4x4xf32> to memref<4x4xf32>
  memref.dealloc %t : memref<4x4xf32>
  return
}

// Out-params overlap nothing, whatever the flags.
// CHECK-LABEL: func.func @new_out_param(
// CHECK-NEXT: linalg.transpose {{.*}} outs(%arg1 :
// CHECK-NEXT: return
func.func @new_out_param(%a: memref<4x4xf32>) -> memref<4x4xf32> {
  %t = memref.alloc() : memref<4x4xf32>
  linalg.transpose ins(%a : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
  return %t : memref<4x4xf32>
}

// A call in the module counts for more than a tag, and than being public.
// CHECK-LABEL: func.func @tagged_but_called(
// CHECK: %[[T:.*]] = memref.alloc
// CHECK: memref.copy %[[T]], %arg1
func.func @tagged_but_called(%a: memref<4x4xf32>, %out: memref<4x4xf32> {bufferize.result}) {
  %t = memref.alloc() : memref<4x4xf32>
  linalg.transpose ins(%a : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
  memref.copy %t, %out : memref<4x4xf32> to memref<4x4xf32>
  memref.dealloc %t : memref<4x4xf32>
  return
}

func.func @caller(%a: memref<4x4xf32>) {
  call @tagged_but_called(%a, %a) : (memref<4x4xf32>, memref<4x4xf32>) -> ()
  return
}
