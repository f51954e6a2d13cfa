// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// The task may still read %base, so the insert cannot have its buffer, and it is freed last.
// CHECK: %[[BASE:.*]] = memref.alloc
// CHECK: async.yield
// CHECK: memref.copy %[[BASE]], %[[CHANGED:[a-z_0-9]*]]
// CHECK: memref.store %arg1, %[[CHANGED]]
// CHECK-NOT: memref.dealloc
// CHECK: async.await
// CHECK: memref.dealloc %[[BASE]] :
// >>> task_still_reads(1.0, 2.0, 50)
// (1.0, 2.0)
func.func @task_still_reads(%x: f32, %y: f32, %delay: index) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %base = tensor.splat %x : tensor<2xf32>
  %token, %value = async.execute -> !async.value<f32> {
    %v = scf.for %i = %c0 to %delay step %c1 iter_args(%last = %x) -> f32 {
      %k = arith.andi %i, %c1 : index
      %r = tensor.extract %base[%k] : tensor<2xf32>
      %m = arith.maximumf %last, %r : f32
      scf.yield %m : f32
    }
    async.yield %v : f32
  }
  %k = arith.andi %delay, %c1 : index
  %changed = tensor.insert %y into %base[%k] : tensor<2xf32>
  %seen = async.await %value : !async.value<f32>
  %j = arith.minui %delay, %k : index
  %mine = tensor.extract %changed[%j] : tensor<2xf32>
  return %seen, %mine : f32, f32
}

// The task reads one of two buffers, and is awaited in a later block. Both are freed.
// >>> task_reads_a_join([0, 0, 0, 0], True)
// 1.0
func.func @task_reads_a_join(%a: tensor<4xf32>, %p: i1) -> f32 {
  %c0 = arith.constant 0 : index
  %e = math.exp %a : tensor<4xf32>
  %n = arith.negf %a : tensor<4xf32>
  %either = scf.if %p -> tensor<4xf32> {
    scf.yield %e : tensor<4xf32>
  } else {
    scf.yield %n : tensor<4xf32>
  }
  %token, %value = async.execute -> !async.value<f32> {
    %x = tensor.extract %either[%c0] : tensor<4xf32>
    %y = tensor.extract %n[%c0] : tensor<4xf32>
    %sum = arith.addf %x, %y : f32
    async.yield %sum : f32
  }
  cf.br ^later
^later:
  %r = async.await %value : !async.value<f32>
  return %r : f32
}

// The size changes, so each round hands the next a buffer of its own. Tasks read those.
// CHECK-LABEL: func.func @task_reads_a_loops_result
// CHECK: %[[LAST:.*]] = scf.for
// CHECK: async.await
// CHECK: memref.dealloc %[[LAST]] :
// >>> task_reads_a_loops_result(1.0, 2)
// 4.0
func.func @task_reads_a_loops_result(%x: f32, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %start = tensor.splat %x[%c1] : tensor<?xf32>
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%old = %start) -> tensor<?xf32> {
    %y = tensor.extract %old[%c0] : tensor<?xf32>
    %twice = arith.addf %y, %y : f32
    %size = arith.addi %i, %c1 : index
    %new = tensor.splat %twice[%size] : tensor<?xf32>
    scf.yield %new : tensor<?xf32>
  }
  %token, %value = async.execute -> !async.value<f32> {
    %y = tensor.extract %last[%c0] : tensor<?xf32>
    async.yield %y : f32
  }
  %seen = async.await %value : !async.value<f32>
  return %seen : f32
}

// >>> task_reads_a_loops_argument(1.0, 2)
// 4.0
func.func @task_reads_a_loops_argument(%x: f32, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %start = tensor.splat %x[%c1] : tensor<?xf32>
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%old = %start) -> tensor<?xf32> {
    %token, %value = async.execute -> !async.value<f32> {
      %y = tensor.extract %old[%c0] : tensor<?xf32>
      async.yield %y : f32
    }
    %y = async.await %value : !async.value<f32>
    %twice = arith.addf %y, %y : f32
    %size = arith.addi %i, %c1 : index
    %new = tensor.splat %twice[%size] : tensor<?xf32>
    scf.yield %new : tensor<?xf32>
  }
  %seen = tensor.extract %last[%c0] : tensor<?xf32>
  return %seen : f32
}
