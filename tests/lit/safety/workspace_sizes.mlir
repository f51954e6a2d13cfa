// RUN: pydps-opt %s --workspace -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// The vector takes 96 bytes, which is no alignment.
// CHECK-LABEL: func.func @odd_element(
// CHECK-SAME: {pydps.workspace}
// CHECK: memref.view %arg2[%c128][] : memref<192xi8> to memref<16xf32>
// >>> odd_element([0] * 16, out := zeros(16)); set(out.tolist())
// {2.0}
func.func @odd_element(%a: memref<16xf32>, %o: memref<16xf32>) {
  %c0 = arith.constant 0 : index
  %k = arith.constant dense<1.0> : vector<3x8xf32>
  %v = memref.alloc() : memref<1xvector<3x8xf32>>
  memref.store %k, %v[%c0] : memref<1xvector<3x8xf32>>
  %t = memref.alloc() {alignment = 64} : memref<16xf32>
  linalg.exp ins(%a : memref<16xf32>) outs(%t : memref<16xf32>)
  %x = vector.load %t[%c0] {alignment = 64} : memref<16xf32>, vector<16xf32>
  %w = memref.load %v[%c0] : memref<1xvector<3x8xf32>>
  %e = vector.extract %w[2, 7] : f32 from vector<3x8xf32>
  %b = vector.broadcast %e : f32 to vector<16xf32>
  %s = arith.addf %x, %b : vector<16xf32>
  vector.store %s, %o[%c0] : memref<16xf32>, vector<16xf32>
  memref.dealloc %t : memref<16xf32>
  memref.dealloc %v : memref<1xvector<3x8xf32>>
  return
}

// >>> odd_element_in_callee(out := zeros(2)); out.tolist()
// [1.0, 1.0]
func.func private @f(%i: index) -> f32 {
  %k = arith.constant dense<1.0> : vector<3x8xf32>
  %c0 = arith.constant 0 : index
  %v = memref.alloc() : memref<1xvector<3x8xf32>>
  memref.store %k, %v[%c0] : memref<1xvector<3x8xf32>>
  %w = memref.load %v[%c0] : memref<1xvector<3x8xf32>>
  %e = vector.extract %w[2, 7] : f32 from vector<3x8xf32>
  memref.dealloc %v : memref<1xvector<3x8xf32>>
  return %e : f32
}
func.func @odd_element_in_callee(%o: memref<2xf32>) {
  scf.forall (%i) in (2) {
    %x = func.call @f(%i) : (index) -> f32
    memref.store %x, %o[%i] : memref<2xf32>
  }
  return
}

// A buffer that is never made may have a negative size, which must not shrink the workspace.
// >>> negative_size_workspace_size([1, 2, 3], zeros(3))
// 192
// >>> negative_size([1, 2, 3], out := zeros(3)); out.tolist()
// [16.0, 32.0, 48.0]
func.func @negative_size(%a: memref<?xf32>, %o: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %len = arith.constant 2 : index
  %head = arith.constant 34 : index
  %one = arith.constant 1.0 : f32
  %n = memref.dim %a, %c0 : memref<?xf32>
  %t = memref.alloc(%n) : memref<?x16xf32>
  linalg.broadcast ins(%a : memref<?xf32>) outs(%t : memref<?x16xf32>) dimensions = [1]
  %long = arith.cmpi sgt, %len, %head : index
  scf.if %long {
    %rest = arith.subi %len, %head : index
    %u = memref.alloc(%rest) : memref<?xf32>
    linalg.fill ins(%one : f32) outs(%u : memref<?xf32>)
    %x = memref.load %u[%c0] : memref<?xf32>
    memref.store %x, %t[%c0, %c0] : memref<?x16xf32>
    memref.dealloc %u : memref<?xf32>
  }
  linalg.reduce { arith.addf } ins(%t : memref<?x16xf32>) outs(%o : memref<?xf32>) dimensions = [1]
  memref.dealloc %t : memref<?x16xf32>
  return
}

// Outside its guard, the difference is huge.
// CHECK-LABEL: func.func @unsigned_difference(
// CHECK-NOT: pydps.workspace
// CHECK: memref.alloc
func.func @unsigned_difference(%n: i32, %o: memref<1xf32>) {
  %c0 = arith.constant 0 : index
  %k = arith.constant 8 : i32
  %one = arith.constant 1.0 : f32
  %big = arith.cmpi ugt, %n, %k : i32
  scf.if %big {
    %rest = arith.subi %n, %k : i32
    %m = arith.index_castui %rest : i32 to index
    %t = memref.alloc(%m) : memref<?x1024xf32>
    linalg.fill ins(%one : f32) outs(%t : memref<?x1024xf32>)
    %x = memref.load %t[%c0, %c0] : memref<?x1024xf32>
    memref.store %x, %o[%c0] : memref<1xf32>
    memref.dealloc %t : memref<?x1024xf32>
  }
  return
}

// Outside its guard %n may be negative, and half of it huge.
// CHECK-LABEL: func.func @unsigned_argument(
// CHECK-SAME: memref<256xi8> {pydps.workspace}
func.func @unsigned_argument(%n: index, %a: memref<64xf32>, %o: memref<64xf32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %t = memref.alloc() : memref<64xf32>
  linalg.add ins(%a, %a : memref<64xf32>, memref<64xf32>) outs(%t : memref<64xf32>)
  %some = arith.cmpi sgt, %n, %c1 : index
  scf.if %some {
    %h = arith.divui %n, %c2 : index
    %u = memref.alloc(%h) : memref<?xf32>
    %x = memref.load %a[%c0] : memref<64xf32>
    linalg.fill ins(%x : f32) outs(%u : memref<?xf32>)
    %y = memref.load %u[%c0] : memref<?xf32>
    memref.store %y, %t[%c1] : memref<64xf32>
    memref.dealloc %u : memref<?xf32>
  }
  linalg.add ins(%t, %o : memref<64xf32>, memref<64xf32>) outs(%o : memref<64xf32>)
  memref.dealloc %t : memref<64xf32>
  return
}

// CHECK-LABEL: func.func @guarded_shift(
// CHECK-NOT: pydps.workspace
// CHECK: scf.if
func.func private @sized(%x: f32, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %t = memref.alloc(%n) : memref<?xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<?xf32>)
  %v = memref.load %t[%c0] : memref<?xf32>
  %w = arith.addf %v, %v : f32
  memref.dealloc %t : memref<?xf32>
  return %w : f32
}
func.func @guarded_shift(%x: f32, %k: index) -> f32 {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %small = arith.cmpi ult, %k, %c8 : index
  %r = scf.if %small -> f32 {
    %n = arith.shli %c1, %k : index
    %v = func.call @sized(%x, %n) : (f32, index) -> f32
    scf.yield %v : f32
  } else {
    scf.yield %x : f32
  }
  return %r : f32
}
