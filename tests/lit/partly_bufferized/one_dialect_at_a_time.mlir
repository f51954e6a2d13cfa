// Bufferizing one dialect at a time leaves an alloc and a copy at each boundary.
// RUN: %mlir-opt %s --one-shot-bufferize="dialect-filter=tensor,bufferization copy-before-write" \
// RUN:   --one-shot-bufferize="dialect-filter=vector,bufferization copy-before-write" -o %t.in
// RUN: FileCheck %s --input-file=%t.in --check-prefix=BEFORE
// RUN: pydps-opt %t.in -o %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not=memref.alloc --implicit-check-not=memref.copy
// RUN: pydps check %s %t

// RUN: %mlir-opt %s --one-shot-bufferize="dialect-filter=vector,bufferization copy-before-write" \
// RUN:   --one-shot-bufferize="dialect-filter=tensor,bufferization copy-before-write" -o %t.in
// RUN: FileCheck %s --input-file=%t.in --check-prefix=BEFORE
// RUN: pydps-opt %t.in -o %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not=memref.alloc --implicit-check-not=memref.copy
// RUN: pydps check %s %t

// BEFORE-COUNT-2: memref.copy

// CHECK-LABEL: func.func @main(
// CHECK-SAME: %arg2: memref<8xf32> {pydps.result = 0 : i64}) {
// CHECK: vector.transfer_read
// CHECK: vector.transfer_write %{{.*}}, %arg2
// CHECK: memref.store %arg1, %arg2
// CHECK: vector.transfer_write %{{.*}}, %arg2
func.func @main(%a: tensor<8xf32>, %x: f32) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %v = vector.transfer_read %a[%c0], %x {in_bounds = [true]} : tensor<8xf32>, vector<8xf32>
  %e = tensor.empty() : tensor<8xf32>
  %whole = vector.transfer_write %v, %e[%c0] {in_bounds = [true]} : vector<8xf32>, tensor<8xf32>
  %changed = tensor.insert %x into %whole[%c3] : tensor<8xf32>
  %pair = vector.broadcast %x : f32 to vector<2xf32>
  %r = vector.transfer_write %pair, %changed[%c0] {in_bounds = [true]} : vector<2xf32>, tensor<8xf32>
  return %r : tensor<8xf32>
}
