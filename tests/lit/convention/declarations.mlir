// RUN: pydps-opt %s | FileCheck %s
// RUN: pydps-opt %s --extern-out-params -o %t
// RUN: FileCheck %s --input-file=%t --check-prefix=OUT
// RUN: pydps-opt %t --extern-out-params | diff - %t

// CHECK: @make(memref<?xf32>) -> (i32, memref<?xf32>)
// OUT: @make(memref<?xf32>, memref<?xf32> {pydps.result = 1 : i64}) -> i32
// OUT-NEXT: func.func private @make_result_dims(memref<?xf32>) -> index
func.func private @make(tensor<?xf32>) -> (i32, tensor<?xf32>)
func.func private @scribble(tensor<?xf32> {bufferization.access = "write"})

// The result is ours to overwrite and to free. The argument is not.
// CHECK: %[[MADE:.*]]:2 = call @make(%arg0)
// CHECK-NEXT: call @scribble(%[[MADE]]#1)
// CHECK-NEXT: memref.dealloc %[[MADE]]#1
// CHECK: memref.copy %arg0, %[[COPY:.*]] :
// CHECK-NEXT: call @scribble(%[[COPY]])
// OUT: %[[SIZE:.*]] = call @make_result_dims(%arg0)
// OUT-NEXT: %[[MADE:.*]] = memref.alloc(%[[SIZE]])
// OUT-NEXT: call @make(%arg0, %[[MADE]])
func.func @main(%x: tensor<?xf32>) {
  %r:2 = call @make(%x) : (tensor<?xf32>) -> (i32, tensor<?xf32>)
  call @scribble(%r#1) : (tensor<?xf32>) -> ()
  call @scribble(%x) : (tensor<?xf32>) -> ()
  return
}
