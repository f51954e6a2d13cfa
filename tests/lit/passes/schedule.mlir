// RUN: %run-passes %S/../schedule/Inputs/two_layers.mlir --pass='schedule' --memory-budget=5KiB | FileCheck %s
// CHECK: scf.for
// CHECK: linalg.matmul {pydps.tmp.op{{[0-9]+}}} {{.*}} -> tensor<16x64xf32>

// RUN: %run-passes %S/../schedule/Inputs/two_layers.mlir --pass='schedule' --pass='drop tags' --memory-budget=5KiB | FileCheck %s --check-prefix=PLAIN
// PLAIN-NOT: pydps.tmp
// PLAIN: scf.for
// PLAIN-NOT: pydps.tmp
