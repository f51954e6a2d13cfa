// RUN: pydps-opt %s -o %t 2> %t.notes
// RUN: FileCheck %s --input-file=%t
// RUN: FileCheck %s --input-file=%t.notes --check-prefix=NOTE
// RUN: grep -c 'now a copy' %t.notes | grep -x 5
// RUN: pydps check %s %t

memref.global "private" @state : memref<4xf32> = dense<1.0>
memref.global "private" constant @table : memref<4xf32> = dense<[1.0, 2.0, 3.0, 4.0]>

// CHECK-LABEL: func.func @view_of_argument(
// CHECK-SAME: %arg1: memref<2xf32> {pydps.result = 0 : i64}) {
// CHECK: memref.copy %subview, %arg1
// NOTE-DAG: references.mlir:[[@LINE+1]]:1: note: result 0 of @view_of_argument may have been a reference to other memory, and is now a copy
func.func @view_of_argument(%a: memref<4xf32>) -> memref<2xf32, strided<[1], offset: 2>> {
  %v = memref.subview %a[2] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: 2>>
  return %v : memref<2xf32, strided<[1], offset: 2>>
}

// CHECK-LABEL: func.func @mutable_global(
// CHECK-SAME: %arg0: memref<4xf32> {pydps.result = 0 : i64}) {
// CHECK: memref.copy
// NOTE-DAG: references.mlir:[[@LINE+1]]:1: note: result 0 of @mutable_global may have been a reference to other memory, and is now a copy
func.func @mutable_global() -> memref<4xf32> {
  %g = memref.get_global @state : memref<4xf32>
  return %g : memref<4xf32>
}

// CHECK-LABEL: func.func @other_result(
// CHECK-SAME: {pydps.result = 1 : i64}) {
// NOTE-DAG: references.mlir:[[@LINE+2]]:1: note: result 0 of @other_result may have been a reference to other memory, and is now a copy
// NOTE-DAG: references.mlir:[[@LINE+1]]:1: note: result 1 of @other_result may have been a reference to other memory, and is now a copy
func.func @other_result(%a: memref<4xf32>) -> (memref<4xf32>, memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  return %t, %t : memref<4xf32>, memref<4xf32>
}

// Nobody can tell a constant or a tensor from a copy, so these two get no note.
// CHECK-LABEL: func.func @constant_global(
// CHECK-SAME: %arg0: memref<4xf32> {pydps.result = 0 : i64}) {
func.func @constant_global() -> memref<4xf32> {
  %g = memref.get_global @table : memref<4xf32>
  return %g : memref<4xf32>
}

// CHECK-LABEL: func.func @tensor_slice(
// CHECK-SAME: %arg1: memref<2xf32> {pydps.result = 0 : i64}) {
// CHECK: memref.copy
func.func @tensor_slice(%a: tensor<4xf32>) -> tensor<2xf32> {
  %v = tensor.extract_slice %a[2] [2] [1] : tensor<4xf32> to tensor<2xf32>
  return %v : tensor<2xf32>
}

// CHECK-LABEL: func.func private @only_read(
// CHECK-SAME: %arg1: memref<2xf32> {pydps.result = 0 : i64}) {
// NOTE-DAG: references.mlir:[[@LINE+1]]:1: note: result 0 of @only_read may have been a reference to other memory, and is now a copy
func.func private @only_read(%a: memref<4xf32>) -> memref<2xf32, strided<[1], offset: 2>> {
  %v = memref.subview %a[2] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: 2>>
  return %v : memref<2xf32, strided<[1], offset: 2>>
}

// The caller could tell these two from copies.
// CHECK-LABEL: func.func private @written_through(
// CHECK-SAME: %arg0: memref<4xf32>) -> memref<2xf32, strided<[1], offset: 2>> {
func.func private @written_through(%a: memref<4xf32>) -> memref<2xf32, strided<[1], offset: 2>> {
  %v = memref.subview %a[2] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: 2>>
  return %v : memref<2xf32, strided<[1], offset: 2>>
}

// CHECK-LABEL: func.func private @read_after_a_change(
// CHECK-SAME: %arg0: memref<4xf32>) -> memref<2xf32, strided<[1], offset: 2>> {
func.func private @read_after_a_change(%a: memref<4xf32>) -> memref<2xf32, strided<[1], offset: 2>> {
  %v = memref.subview %a[2] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: 2>>
  return %v : memref<2xf32, strided<[1], offset: 2>>
}

func.func @caller(%a: memref<4xf32>, %out: memref<2xf32>) {
  %c0 = arith.constant 0 : index
  %p = call @only_read(%a) : (memref<4xf32>) -> memref<2xf32, strided<[1], offset: 2>>
  %x = memref.load %p[%c0] : memref<2xf32, strided<[1], offset: 2>>
  %q = call @written_through(%a) : (memref<4xf32>) -> memref<2xf32, strided<[1], offset: 2>>
  linalg.fill ins(%x : f32) outs(%q : memref<2xf32, strided<[1], offset: 2>>)
  %r = call @read_after_a_change(%a) : (memref<4xf32>) -> memref<2xf32, strided<[1], offset: 2>>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%a : memref<4xf32>)
  linalg.add ins(%r, %out : memref<2xf32, strided<[1], offset: 2>>, memref<2xf32>) outs(%out : memref<2xf32>)
  return
}
