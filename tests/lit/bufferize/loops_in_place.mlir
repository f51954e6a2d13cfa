// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// Bufferization gives each of these writes a fresh buffer, and copy removal takes it away.

// CHECK-LABEL: func.func @inner_forall(
// CHECK-NOT: memref.{{alloc|copy}}
// CHECK: return
// >>> inner_forall([[1, 2], [3, 4]])
// [[2.0, 4.0], [6.0, 8.0]]
func.func @inner_forall(%a: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %e = tensor.empty() : tensor<2x2xf32>
  %r = scf.forall (%i) in (2) shared_outs(%rows = %e) -> tensor<2x2xf32> {
    %row = tensor.extract_slice %rows[%i, 0] [1, 2] [1, 1] : tensor<2x2xf32> to tensor<1x2xf32>
    %done = scf.forall (%j) in (1) shared_outs(%whole = %row) -> tensor<1x2xf32> {
      %in = tensor.extract_slice %a[%i, 0] [1, 2] [1, 1] : tensor<2x2xf32> to tensor<1x2xf32>
      %sum = linalg.add ins(%in, %in : tensor<1x2xf32>, tensor<1x2xf32>) outs(%whole : tensor<1x2xf32>) -> tensor<1x2xf32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %sum into %whole[0, 0] [1, 2] [1, 1] : tensor<1x2xf32> into tensor<1x2xf32>
      }
    }
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %done into %rows[%i, 0] [1, 2] [1, 1] : tensor<1x2xf32> into tensor<2x2xf32>
    }
  }
  return %r : tensor<2x2xf32>
}

// CHECK-LABEL: func.func @yield_from_outside(
// CHECK-NOT: memref.{{alloc|copy}}
// CHECK: return
// >>> yield_from_outside([1, 2], [3, 4], 0), yield_from_outside([1, 2], [3, 4], 2)
// (1.0, 3.0)
func.func @yield_from_outside(%a: tensor<2xf32>, %b: tensor<2xf32>, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%t = %a) -> tensor<2xf32> {
    scf.yield %b : tensor<2xf32>
  }
  %x = tensor.extract %r[%c0] : tensor<2xf32>
  return %x : f32
}

// CHECK-LABEL: func.func @starts_from_poison(
// CHECK-NOT: {{tensor|memref.alloc}}
// CHECK: return
// >>> starts_from_poison(3.0, 0)
// [3.0, 3.0, 3.0, 3.0]
func.func @starts_from_poison(%x: f32, %n: index) -> (tensor<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %p = ub.poison : tensor<4xf32>
  %l = scf.for %i = %c0 to %c4 step %c1 iter_args(%t = %p) -> tensor<4xf32> {
    %b = tensor.insert %x into %t[%i] : tensor<4xf32>
    scf.yield %b : tensor<4xf32>
  }
  return %l : tensor<4xf32>
}

// The callee may overwrite its first argument, but does not.
// CHECK-LABEL: func.func @recursion(
// CHECK-NOT: memref.alloc
// >>> recursion([1, 1, 1, 1], [2, 2, 2, 2], 1)
// [3.0, 3.0, 3.0, 3.0]
func.func @recursion(%a: tensor<4xf32> {bufferization.writable = true}, %b: tensor<4xf32>, %n: index) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %z = arith.cmpi eq, %n, %c0 : index
  %r = scf.if %z -> tensor<4xf32> { scf.yield %a : tensor<4xf32> } else {
    %m = arith.subi %n, %c1 : index
    %s = func.call @recursion(%b, %a, %m) : (tensor<4xf32>, tensor<4xf32>, index) -> tensor<4xf32>
    %t = arith.addf %s, %a : tensor<4xf32>
    scf.yield %t : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}
