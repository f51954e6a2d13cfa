// RUN: pydps-opt %s --split-input-file --workspace --explain -o %t 2>&1 | FileCheck %s

// CHECK: what would help: --donate 0:0, if the caller can give up that argument
func.func @donation_helps(%a: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
  %r = tensor.insert %x into %a[%i] : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

// The vector load cannot take the argument's layout, so a donation would add a second copy.
// CHECK-NOT: --donate
// CHECK: what would help: pydps finds no way
!any = memref<6x4xf32, strided<[?, ?], offset: ?>>
func.func @donation_harms(%cache: !any, %v: f32, %pos: index) -> (memref<6x4xf32>, vector<4xf32>) {
  %c0 = arith.constant 0 : index
  %new = memref.alloc() : memref<6x4xf32>
  memref.copy %cache, %new : !any to memref<6x4xf32>
  memref.store %v, %new[%pos, %c0] : memref<6x4xf32>
  %row = vector.load %new[%pos, %c0] : memref<6x4xf32>, vector<4xf32>
  return %new, %row : memref<6x4xf32>, vector<4xf32>
}

// -----

// CHECK: [carried]
// CHECK-NOT: --workspace
// CHECK: what would help: bound its size
func.func @flag_is_set_already(%a: tensor<?xf32>, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%t = %a) -> tensor<?xf32> {
    %longer = tensor.concat dim(0) %t, %t : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
    scf.yield %longer : tensor<?xf32>
  }
  %size = tensor.dim %last, %c0 : tensor<?xf32>
  return %size : index
}

// -----

// CHECK: what would help: --workspace-spaces
func.func @other_space(%x: f32, %i: index) -> f32 {
  %t = memref.alloc() : memref<4xf32, 1>
  linalg.fill ins(%x : f32) outs(%t : memref<4xf32, 1>)
  %y = memref.load %t[%i] : memref<4xf32, 1>
  return %y : f32
}

// -----

// CHECK: note: the front end has marked argument 0 of @marked as donated; pass --donate=marked
func.func @marked(%a: tensor<4xf32> {jax.buffer_donor = true}) -> tensor<4xf32> {
  %r = arith.addf %a, %a : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

// No declaration would let %t and %a share their bytes.
// CHECK: [escapes]
// CHECK-NOT: --effects
// CHECK: what would help: use the buffer only while
func.func private @inspect(memref<4xf32>)
func.func @effects_do_not_help(%a: memref<4xf32>, %out: memref<4xf32>, %m: memref<4x4xf32>, %x: f32, %i: index) {
  %t = memref.alloc() : memref<4xf32>
  memref.copy %a, %t : memref<4xf32> to memref<4xf32>
  memref.store %x, %t[%i] : memref<4xf32>
  call @inspect(%t) : (memref<4xf32>) -> ()
  linalg.matvec ins(%m, %t : memref<4x4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  linalg.matvec ins(%m, %a : memref<4x4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  return
}

// -----

// The second copy is needless, although pydps does not see that.
// CHECK: [no-temporary]
// CHECK-NOT: nothing can
!half = memref<2xf32, strided<[1]>>
func.func @copied_twice(%a: memref<4xf32>, %out: memref<4xf32>) {
  %from = memref.subview %a[0] [2] [1] : memref<4xf32> to !half
  %to = memref.subview %out[0] [2] [1] : memref<4xf32> to !half
  memref.copy %a, %out : memref<4xf32> to memref<4xf32>
  memref.copy %from, %to : !half to !half
  return
}
