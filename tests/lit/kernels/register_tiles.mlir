// RUN: %print-kernels %s x86_64-linux-gnu haswell | FileCheck %s \
// RUN:   --implicit-check-not=vector.contract --implicit-check-not=vector.fma \
// RUN:   --implicit-check-not=reduction
// RUN: %print-kernels %s x86_64-linux-gnu haswell --no-panels | FileCheck %s --check-prefix=LEAN \
// RUN:   --implicit-check-not=memref.alloc
// RUN: %print-kernels %s thumbv7em-none-eabihf cortex-m7 | FileCheck %s --check-prefix=SCALAR \
// RUN:   --implicit-check-not=vector. --implicit-check-not=memref.alloc

// Equal ops share a kernel. Its sums stay in vectors, which run along a parallel loop.
// CHECK-LABEL: func.func @twice(
// CHECK-COUNT-2: call @kernel0(
// CHECK: func.func @kernel0_loops(
// CHECK: scf.for {{.*}} iter_args({{.*}}) -> (vector<{{[0-9]+}}xf32>, vector<
// CHECK: arith.mulf {{.*}} : vector<
// CHECK-NEXT: arith.addf {{.*}} : vector<
// SCALAR-LABEL: func.func @twice(
// SCALAR-COUNT-2: call @kernel0(
!a = memref<24x48xf32>
!b = memref<48x48xf32>
func.func @twice(%a: !a, %b: !b, %c: !a, %d: !a) {
  linalg.matmul ins(%a, %b : !a, !b) outs(%c : !a)
  linalg.matmul ins(%c, %b : !a, !b) outs(%d : !a)
  return
}

// -----

// Neither operand has its lanes side by side, so one is copied a panel at a time, if that may be.
// CHECK-LABEL: func.func @transposed(
// CHECK: memref.alloc
// CHECK: scf.for
// CHECK: call @kernel0(
// CHECK: call @kernel1(
// CHECK: memref.dealloc
// LEAN-LABEL: func.func @transposed(
// LEAN: call @kernel0(
!a = memref<96x96xf32>
func.func @transposed(%a: !a, %b: !a, %c: !a) {
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>,
                                 affine_map<(m, n, k) -> (m, n)>]
      ins(%a, %b : !a, !a) outs(%c : !a)
  return
}
