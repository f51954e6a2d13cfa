// RUN: pydps-opt %examples/totals_torch.mlir --workspace --require=no-alloc -o %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not=tensor --implicit-check-not=memref.copy
// RUN: pydps check %examples/totals_torch.mlir %t
// RUN: pydps-opt %examples/totals_jax.mlir --workspace --require=no-alloc -o %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not=tensor --implicit-check-not=memref.copy
// RUN: pydps check %examples/totals_jax.mlir %t

// A scatter and a cumsum, as torch-mlir and IREE lower them: loops on buffers amid tensors.
// One copy stays, since the scatter must not change its argument.
// CHECK-LABEL: func.func {{.*}}@main(
// CHECK-SAME: %arg3: memref<6xf32> {pydps.result = 0 : i64}
// CHECK: memref.copy %arg0, %view
