// RUN: rm -f %t
// RUN: not pydps-opt %s --require=no-alloc,no-copy -o %t 2> %t.errors
// RUN: not test -e %t
// RUN: FileCheck %s --input-file=%t.errors --check-prefixes=ALLOC,COPY
// RUN: not pydps-opt %s --require=no-copy 2>&1 \
// RUN:   | FileCheck %s --check-prefix=COPY --implicit-check-not=error: --implicit-check-not=func.func
// RUN: pydps-opt %s --require=no-alloc --workspace | FileCheck %s --check-prefix=MET

// MET: func.func @main({{.*}} {pydps.workspace})
func.func @main(%a: memref<4x4xf32>) {
  // ALLOC-DAG: require.mlir:[[@LINE+1]]:8: error: allocation of memref<4x4xf32> (64 B) stays: {{.*}} [intermediate]
  %t = memref.alloc() : memref<4x4xf32>
  linalg.transpose ins(%a : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
  // COPY-DAG: require.mlir:[[@LINE+1]]:3: error: copy of memref<4x4xf32> (64 B) stays: {{.*}} [overlap]
  memref.copy %t, %a : memref<4x4xf32> to memref<4x4xf32>
  memref.dealloc %t : memref<4x4xf32>
  return
}
