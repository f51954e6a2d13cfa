// RUN: pydps-opt %s --allow-unregistered-dialect --effects %S/Inputs/effects.toml | FileCheck %s
// RUN: pydps-opt %s --allow-unregistered-dialect | FileCheck %s --check-prefix=UNDECLARED

// A call must pass the types that the function declares.
// RUN: not pydps-opt %s --allow-unregistered-dialect --effects %S/Inputs/any_layout_function.toml 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REFUSED
// REFUSED: any_layout_function.toml: error: any_layout in [functions."external"]: a function takes the types that it declares

func.func private @external(memref<4xf32>, memref<4xf32>)

// CHECK-LABEL: func.func @own_op(
// CHECK-NEXT: "my.produce"(%arg0, %arg1)
// CHECK-NEXT: return
// UNDECLARED-LABEL: func.func @own_op(
// UNDECLARED: memref.copy
func.func @own_op(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  "my.produce"(%a, %t) : (memref<4xf32>, memref<4xf32>) -> ()
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @external_function(
// CHECK-NEXT: call @external(%arg0, %arg1)
// CHECK-NEXT: return
// UNDECLARED-LABEL: func.func @external_function(
// UNDECLARED: memref.copy
func.func @external_function(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  call @external(%a, %t) : (memref<4xf32>, memref<4xf32>) -> ()
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @only_read(
// CHECK-NEXT: "my.read"(%arg0)
// CHECK-NEXT: return
// UNDECLARED-LABEL: func.func @only_read(
// UNDECLARED: memref.copy
func.func @only_read(%a: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  memref.copy %a, %t : memref<4xf32> to memref<4xf32>
  "my.read"(%t) : (memref<4xf32>) -> ()
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @written(
// CHECK: memref.copy %arg0, %alloc
func.func @written(%a: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  memref.copy %a, %t : memref<4xf32> to memref<4xf32>
  "my.update"(%t) : (memref<4xf32>) -> ()
  "my.read"(%t) : (memref<4xf32>) -> ()
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @target_read_through_a_view(
// CHECK: %[[T:.*]] = memref.alloc
// CHECK: memref.copy %[[T]], %arg1
func.func @target_read_through_a_view(%a: memref<4xf32>, %out: memref<4xf32>) {
  %view = "my.view"(%out) : (memref<4xf32>) -> memref<2xf32>
  %t = memref.alloc() : memref<4xf32>
  "my.produce"(%a, %t) : (memref<4xf32>, memref<4xf32>) -> ()
  "my.read"(%view) : (memref<2xf32>) -> ()
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @needs_its_layout(
// CHECK: %[[T:.*]] = memref.alloc
// CHECK: memref.copy %[[T]], %subview
func.func @needs_its_layout(%a: memref<4xf32>, %all: memref<8xf32>) {
  %out = memref.subview %all[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %t = memref.alloc() : memref<4xf32>
  "my.produce"(%a, %t) : (memref<4xf32>, memref<4xf32>) -> ()
  memref.copy %t, %out : memref<4xf32> to memref<4xf32, strided<[1], offset: 4>>
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @takes_any_layout(
// CHECK: "my.produce_strided"(%arg0, %subview)
// CHECK-NEXT: return
func.func @takes_any_layout(%a: memref<4xf32>, %all: memref<8xf32>) {
  %out = memref.subview %all[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %t = memref.alloc() : memref<4xf32>
  "my.produce_strided"(%a, %t) : (memref<4xf32>, memref<4xf32>) -> ()
  memref.copy %t, %out : memref<4xf32> to memref<4xf32, strided<[1], offset: 4>>
  memref.dealloc %t : memref<4xf32>
  return
}
