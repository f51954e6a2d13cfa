// RUN: pydps-opt %S/Inputs/two_layers_any_batch.mlir --minimize-memory -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %S/Inputs/two_layers_any_batch.mlir %t

// One sample at a time, so the workspace no longer depends on the batch.
// CHECK: func.func @main({{.*}} memref<{{[0-9]+}}xi8> {pydps.workspace})
// CHECK: scf.for
// CHECK-NOT: @main_workspace_size
