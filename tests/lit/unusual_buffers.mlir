// Each is handled, or left alone with a reason.
// RUN: pydps-opt %s --split-input-file --workspace --explain 2> %t | FileCheck %s
// RUN: FileCheck %s --input-file=%t --check-prefix=WHY

// CHECK-LABEL: func.func @complex(
// CHECK-NEXT: linalg.add {{.*}} outs(%arg1 :
// CHECK-NEXT: return
func.func @complex(%a: memref<4xcomplex<f32>>) -> memref<4xcomplex<f32>> {
  %t = memref.alloc() : memref<4xcomplex<f32>>
  linalg.add ins(%a, %a : memref<4xcomplex<f32>>, memref<4xcomplex<f32>>) outs(%t : memref<4xcomplex<f32>>)
  return %t : memref<4xcomplex<f32>>
}

// CHECK-LABEL: func.func @sub_byte(
// CHECK-NEXT: linalg.add {{.*}} outs(%arg1 :
// CHECK-NEXT: return
func.func @sub_byte(%a: memref<6xi4>) -> memref<6xi4> {
  %t = memref.alloc() : memref<6xi4>
  linalg.add ins(%a, %a : memref<6xi4>, memref<6xi4>) outs(%t : memref<6xi4>)
  return %t : memref<6xi4>
}

// CHECK-LABEL: func.func @vector_elements(
// CHECK-SAME: {pydps.alignment = 16 : i64, pydps.result = 0 : i64}
// CHECK-NEXT: memref.store %arg0, %arg1[]
func.func @vector_elements(%v: vector<4xf32>) -> memref<vector<4xf32>> {
  %t = memref.alloc() : memref<vector<4xf32>>
  memref.store %v, %t[] : memref<vector<4xf32>>
  return %t : memref<vector<4xf32>>
}

// CHECK-LABEL: func.func @zero_sized(
// CHECK-NEXT: linalg.add {{.*}} outs(%arg1 :
// CHECK-NEXT: return
func.func @zero_sized(%a: tensor<0x4xf32>) -> tensor<0x4xf32> {
  %e = tensor.empty() : tensor<0x4xf32>
  %r = linalg.add ins(%a, %a : tensor<0x4xf32>, tensor<0x4xf32>) outs(%e : tensor<0x4xf32>) -> tensor<0x4xf32>
  return %r : tensor<0x4xf32>
}

// -----

// CHECK-LABEL: func.func @unranked({{.*}}) -> memref<*xf32>
// WHY: :[[@LINE+2]]:8: remark: allocation {{.*}} [unsupported-type]
func.func @unranked(%x: f32) -> memref<*xf32> {
  %t = memref.alloc() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<4xf32>)
  %u = memref.cast %t : memref<4xf32> to memref<*xf32>
  return %u : memref<*xf32>
}

// -----

#sparse = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
// CHECK-LABEL: func.func @sparse({{.*}}) -> tensor<4xf32>
// CHECK: linalg.matvec {{.*}} -> tensor<4xf32>
// WHY: :[[@LINE+1]]:1: note: @sparse stays on tensors
func.func @sparse(%m: tensor<4x4xf32, #sparse>, %x: tensor<4xf32>) -> tensor<4xf32> {
  %y = linalg.matvec ins(%m, %x : tensor<4x4xf32, #sparse>, tensor<4xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK-LABEL: func.func @dense_beside_it({{.*}}pydps.result
// CHECK-NOT: memref.alloc
// CHECK: return
func.func @dense_beside_it(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = arith.addf %x, %x : tensor<4xf32>
  return %y : tensor<4xf32>
}

// -----

// Nothing waits for the kernel.
// CHECK-LABEL: func.func @launched(
// CHECK: memref.alloc
// CHECK: gpu.launch
// CHECK: memref.copy
// WHY: :[[@LINE+8]]:3: remark: copy {{.*}} [escapes]
func.func @launched(%x: f32, %n: index, %target: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  %token = gpu.launch async blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    memref.store %x, %t[%tx] : memref<4xf32>
    gpu.terminator
  }
  memref.copy %t, %target : memref<4xf32> to memref<4xf32>
  return
}

// -----

// The wait is not in the task's own block.
// CHECK-LABEL: func.func @asynchronous(
// CHECK: memref.alloc
// CHECK: async.await
// CHECK: memref.copy
// WHY: :[[@LINE+8]]:3: remark: copy {{.*}} [escapes]
func.func @asynchronous(%x: f32, %target: memref<4xf32>, %wait: i1) {
  %t = memref.alloc() : memref<4xf32>
  %token = async.execute {
    linalg.fill ins(%x : f32) outs(%t : memref<4xf32>)
    async.yield
  }
  scf.if %wait { async.await %token : !async.token }
  memref.copy %t, %target : memref<4xf32> to memref<4xf32>
  return
}

// -----

// CHECK-LABEL: func.func @reallocated(
// CHECK: %[[GROWN:.*]] = memref.realloc
// CHECK: memref.dealloc %[[GROWN]]
// WHY: remark: allocation {{.*}} [not-modeled]
func.func @reallocated(%x: f32) -> memref<8xf32> {
  %t = memref.alloc() : memref<4xf32>
  %grown = memref.realloc %t : memref<4xf32> to memref<8xf32>
  linalg.fill ins(%x : f32) outs(%grown : memref<8xf32>)
  return %grown : memref<8xf32>
}

// -----

// CHECK: gpu.func @kernel
// CHECK-NEXT: memref.alloc
// WHY: :[[@LINE+3]]:10: remark: allocation {{.*}} [outside-function]
gpu.module @device {
  gpu.func @kernel() kernel {
    %t = memref.alloc() : memref<4xf32>
    gpu.return
  }
}
