// RUN: pydps-opt %S/Inputs/two_layers.mlir --memory-budget=5KiB --emit=schedule -o %t.script
// RUN: FileCheck %s --input-file=%t.script
// CHECK: // Group 1: linalg.matmul at line 9 is computed 16 of 32 along axis 0 at a time
// CHECK: tile_sizes [16, 0, 0]
// CHECK: transform.include @fuse

// Through --transform, and through stock mlir-opt, it gives the same workspace.
// RUN: pydps-opt %S/Inputs/two_layers.mlir --transform %t.script --workspace | FileCheck %s --check-prefix=SAME
// RUN: %mlir-opt %S/Inputs/two_layers.mlir --transform-preload-library=transform-library-paths=%t.script --transform-interpreter -o %t.tiled
// RUN: pydps check %S/Inputs/two_layers.mlir %t.tiled
// RUN: pydps-opt %t.tiled --workspace | FileCheck %s --check-prefix=SAME
// SAME: memref<4096xi8> {pydps.workspace}

// A tile size can be changed, also to one that leaves a remainder.
// RUN: sed 's/tile_sizes \[16, 0, 0\]/tile_sizes [5, 0, 0]/' %t.script > %t.edited
// RUN: pydps-opt %S/Inputs/two_layers.mlir --transform %t.edited --workspace | FileCheck %s --check-prefix=EDITED
// RUN: pydps check %S/Inputs/two_layers.mlir --transform %t.edited --workspace
// EDITED: memref<1280xi8> {pydps.workspace}
