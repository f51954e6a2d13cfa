// The hidden layer takes 8 KiB. A budget changes as little as it must.

// RUN: pydps-opt %S/Inputs/two_layers.mlir --workspace -o %t.plain
// RUN: pydps-opt %S/Inputs/two_layers.mlir --memory-budget=8KiB | diff %t.plain -

// RUN: pydps-opt %S/Inputs/two_layers.mlir --memory-budget=5KiB -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %S/Inputs/two_layers.mlir %t
// CHECK: memref<4096xi8> {pydps.workspace}
// CHECK-COUNT-1: scf.for
// CHECK-NOT: scf.for

// RUN: not pydps-opt %S/Inputs/two_layers.mlir --memory-budget=2 -o %t.none 2>&1 | FileCheck %s --check-prefix=OVER
// RUN: not test -e %t.none
// OVER: error: no schedule fits in 2 bytes; the least found is 4 bytes
// OVER-NEXT: two_layers.mlir:{{.*}} note: live at the peak: memref<1x1xf32> (4 B)
// OVER-NEXT: linalg.fill

// A refusal does not advise the flag that is already set.
// RUN: not pydps-opt %S/twin_reshape.mlir --memory-budget=1 2>&1 | FileCheck %s --check-prefix=SET
// SET: what stops the next step: {{.*}} or many more loops{{$}}

// RUN: not pydps-opt %s --memory-budget=1MiB 2>&1 | FileCheck %s --check-prefix=OPEN
// OPEN: error: no schedule fits in 1,048,576 bytes; {{.*}} fix them with --shape
func.func @main(%n: index, %x: f32, %out: memref<f32>) {
  %t = memref.alloc(%n) : memref<?xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<?xf32>)
  linalg.dot ins(%t, %t : memref<?xf32>, memref<?xf32>) outs(%out : memref<f32>)
  memref.dealloc %t : memref<?xf32>
  return
}

// RUN: not pydps-opt %s --memory-budget=64KB 2>&1 | FileCheck %s --check-prefix=UNIT
// UNIT: error: memory-budget takes a size such as 65536, 64KiB or 2MiB, not '64KB'
