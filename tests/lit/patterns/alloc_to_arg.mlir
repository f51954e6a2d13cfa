// RUN: pydps-opt %s --patterns=alloc-to-arg -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// CHECK-LABEL: func.func @returned_alloc(
// CHECK-NEXT: linalg.add {{.*}} outs(%arg1 :
// CHECK-NEXT: return{{$}}
func.func @returned_alloc(%a: memref<4xf32>) -> memref<4xf32> {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  return %t : memref<4xf32>
}

// CHECK-LABEL: func.func @returned_view_of_all(
// CHECK-NEXT: %[[FLAT:.*]] = memref.collapse_shape %arg1
// CHECK-NEXT: linalg.add {{.*}} outs(%[[FLAT]] :
// CHECK-NOT: memref.copy
func.func @returned_view_of_all(%a: memref<4xf32>) -> memref<2x2xf32> {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %v = memref.expand_shape %t [[0, 1]] output_shape [2, 2] : memref<4xf32> into memref<2x2xf32>
  return %v : memref<2x2xf32>
}

// The out-param has no room for the rest of the allocation.
// CHECK-LABEL: func.func @returned_view_of_part(
// CHECK: %[[T:.*]] = memref.alloc
// CHECK: %[[PART:.*]] = memref.subview %[[T]]
// CHECK-NEXT: memref.copy %[[PART]], %arg1
// CHECK-NEXT: memref.dealloc %[[T]]
func.func @returned_view_of_part(%a: memref<8xf32>) -> memref<4xf32, strided<[1], offset: 2>> {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %v = memref.subview %t[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
  return %v : memref<4xf32, strided<[1], offset: 2>>
}

// The allocation can become only one of the two out-params.
// CHECK-LABEL: func.func @returned_twice(
// CHECK-NEXT: linalg.add {{.*}} outs(%[[FIRST:arg[12]]] :
// CHECK-NEXT: memref.copy %[[FIRST]], %arg{{[12]}}
// CHECK-NEXT: return{{$}}
func.func @returned_twice(%a: memref<4xf32>) -> (memref<4xf32>, memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  return %t, %t : memref<4xf32>, memref<4xf32>
}

// CHECK-LABEL: func.func @returned_argument(
// CHECK-SAME: %arg0: memref<4xf32> {pydps.returned = [0]}) {
// CHECK-NEXT: linalg.add {{.*}} outs(%arg0 :
// CHECK-NEXT: return{{$}}
func.func @returned_argument(%a: memref<4xf32>) -> memref<4xf32> {
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%a : memref<4xf32>)
  return %a : memref<4xf32>
}

// CHECK-LABEL: func.func @argument_on_one_path(
// CHECK-NOT: memref.alloc
// CHECK: memref.copy %arg0, %arg2
// CHECK-NEXT: return{{$}}
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: linalg.add {{.*}} outs(%arg2 :
// CHECK-NEXT: return{{$}}
func.func @argument_on_one_path(%a: memref<4xf32>, %c: i1) -> memref<4xf32> {
  cf.cond_br %c, ^old, ^new
^old:
  return %a : memref<4xf32>
^new:
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  return %t : memref<4xf32>
}

// CHECK-LABEL: func.func @an_alloc_for_each_return(
// CHECK-NEXT: cf.cond_br
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: linalg.add {{.*}} outs(%arg2 :
// CHECK-NEXT: return{{$}}
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: linalg.mul {{.*}} outs(%arg2 :
// CHECK-NEXT: return{{$}}
func.func @an_alloc_for_each_return(%a: memref<4xf32>, %c: i1) -> memref<4xf32> {
  cf.cond_br %c, ^sum, ^product
^sum:
  %s = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%s : memref<4xf32>)
  return %s : memref<4xf32>
^product:
  %p = memref.alloc() : memref<4xf32>
  linalg.mul ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%p : memref<4xf32>)
  return %p : memref<4xf32>
}

// Both are live at the branch, so they cannot both be the out-param.
// CHECK-LABEL: func.func @either_of_two_live_allocs(
// CHECK: memref.alloc
// CHECK: memref.copy %{{.*}}, %arg2
func.func @either_of_two_live_allocs(%a: memref<4xf32>, %c: i1) -> memref<4xf32> {
  %s = memref.alloc() : memref<4xf32>
  %p = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%s : memref<4xf32>)
  linalg.mul ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%p : memref<4xf32>)
  cf.cond_br %c, ^sum, ^product
^sum:
  memref.dealloc %p : memref<4xf32>
  return %s : memref<4xf32>
^product:
  memref.dealloc %s : memref<4xf32>
  return %p : memref<4xf32>
}

// CHECK-LABEL: func.func @swapped_between_returns(
// CHECK: memref.alloc
// CHECK: memref.copy
func.func @swapped_between_returns(%a: memref<4xf32>, %c: i1) -> (memref<4xf32>, memref<4xf32>) {
  %s = memref.alloc() : memref<4xf32>
  %p = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%s : memref<4xf32>)
  linalg.mul ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%p : memref<4xf32>)
  cf.cond_br %c, ^straight, ^swapped
^straight:
  return %s, %p : memref<4xf32>, memref<4xf32>
^swapped:
  return %p, %s : memref<4xf32>, memref<4xf32>
}

// A result that is read after it is complete is read in the out-param.
// CHECK-LABEL: func.func @read_before_return(
// CHECK-NEXT: linalg.add {{.*}} outs(%arg2 :
// CHECK-NEXT: linalg.mul ins(%arg2, %arg2 : {{.*}}) outs(%arg1 :
// CHECK-NEXT: return{{$}}
func.func @read_before_return(%a: memref<4xf32>, %b: memref<4xf32>) -> memref<4xf32> {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  linalg.mul ins(%t, %t : memref<4xf32>, memref<4xf32>) outs(%b : memref<4xf32>)
  return %t : memref<4xf32>
}

// This copy is left to copy-removal.
// CHECK-LABEL: func.func @copy_to_an_existing_argument(
// CHECK: memref.alloc
// CHECK: memref.copy %{{.*}}, %arg1
func.func @copy_to_an_existing_argument(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}
