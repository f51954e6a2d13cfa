// RUN: pydps-opt %s --workspace -o %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not=memref.alloc --implicit-check-not=memref.dealloc
// RUN: pydps check %s %t
// RUN: pydps-opt %t --workspace | diff %t -

// CHECK-LABEL: func.func @needs_none(
// CHECK-SAME: %arg1: memref<4xf32> {pydps.result = 0 : i64}) {
func.func @needs_none(%a: memref<4xf32>) -> memref<4xf32> {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  return %t : memref<4xf32>
}

// CHECK-LABEL: func.func @after_the_out_params(
// CHECK-SAME: {pydps.result = 0 : i64}, %arg3: memref<64xi8> {pydps.workspace})
// CHECK: %[[T:.*]] = memref.view %arg3[%c0][]
// CHECK: linalg.add {{.*}} outs(%[[T]] :
func.func @after_the_out_params(%a: memref<16xf32>, %out: memref<16xf32>) -> memref<16xf32> {
  %t = memref.alloc() : memref<16xf32>
  linalg.add ins(%a, %a : memref<16xf32>, memref<16xf32>) outs(%t : memref<16xf32>)
  linalg.add ins(%t, %out : memref<16xf32>, memref<16xf32>) outs(%out : memref<16xf32>)
  memref.dealloc %t : memref<16xf32>
  %r = memref.alloc() : memref<16xf32>
  linalg.mul ins(%a, %a : memref<16xf32>, memref<16xf32>) outs(%r : memref<16xf32>)
  return %r : memref<16xf32>
}

// CHECK-LABEL: func.func @one_after_the_other(
// CHECK-SAME: %arg2: memref<64xi8> {pydps.workspace})
func.func @one_after_the_other(%a: memref<16xf32>, %out: memref<16xf32>) {
  %t = memref.alloc() : memref<16xf32>
  linalg.add ins(%a, %a : memref<16xf32>, memref<16xf32>) outs(%t : memref<16xf32>)
  linalg.add ins(%t, %out : memref<16xf32>, memref<16xf32>) outs(%out : memref<16xf32>)
  memref.dealloc %t : memref<16xf32>
  %u = memref.alloc() : memref<16xf32>
  linalg.add ins(%out, %out : memref<16xf32>, memref<16xf32>) outs(%u : memref<16xf32>)
  linalg.add ins(%u, %out : memref<16xf32>, memref<16xf32>) outs(%out : memref<16xf32>)
  memref.dealloc %u : memref<16xf32>
  return
}

// Each buffer starts at a multiple of 64 bytes.
// CHECK-LABEL: func.func @live_together(
// CHECK-SAME: %arg2: memref<80xi8> {pydps.workspace})
// CHECK: arith.constant 64 : index
func.func @live_together(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %u = memref.alloc() : memref<4xf32>
  linalg.mul ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%u : memref<4xf32>)
  linalg.add ins(%t, %out : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  linalg.add ins(%u, %out : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %t : memref<4xf32>
  memref.dealloc %u : memref<4xf32>
  return
}

// %t is overwritten whole, so %u can have its bytes in between.
// CHECK-LABEL: func.func @two_lives(
// CHECK-SAME: %arg2: memref<64xi8> {pydps.workspace})
func.func @two_lives(%a: memref<16xf32>, %out: memref<16xf32>) {
  %t = memref.alloc() : memref<16xf32>
  linalg.add ins(%a, %a : memref<16xf32>, memref<16xf32>) outs(%t : memref<16xf32>)
  linalg.add ins(%t, %out : memref<16xf32>, memref<16xf32>) outs(%out : memref<16xf32>)
  %u = memref.alloc() : memref<16xf32>
  linalg.add ins(%out, %out : memref<16xf32>, memref<16xf32>) outs(%u : memref<16xf32>)
  linalg.add ins(%u, %out : memref<16xf32>, memref<16xf32>) outs(%out : memref<16xf32>)
  memref.dealloc %u : memref<16xf32>
  linalg.mul ins(%a, %a : memref<16xf32>, memref<16xf32>) outs(%t : memref<16xf32>)
  linalg.add ins(%t, %out : memref<16xf32>, memref<16xf32>) outs(%out : memref<16xf32>)
  memref.dealloc %t : memref<16xf32>
  return
}

// CHECK-LABEL: func.func @one_long_life(
// CHECK-SAME: %arg2: memref<128xi8> {pydps.workspace})
func.func @one_long_life(%a: memref<16xf32>, %out: memref<16xf32>) {
  %t = memref.alloc() : memref<16xf32>
  linalg.add ins(%a, %a : memref<16xf32>, memref<16xf32>) outs(%t : memref<16xf32>)
  linalg.add ins(%t, %out : memref<16xf32>, memref<16xf32>) outs(%out : memref<16xf32>)
  %u = memref.alloc() : memref<16xf32>
  linalg.add ins(%out, %out : memref<16xf32>, memref<16xf32>) outs(%u : memref<16xf32>)
  linalg.add ins(%u, %out : memref<16xf32>, memref<16xf32>) outs(%out : memref<16xf32>)
  memref.dealloc %u : memref<16xf32>
  linalg.mul ins(%a, %t : memref<16xf32>, memref<16xf32>) outs(%t : memref<16xf32>)
  linalg.add ins(%t, %out : memref<16xf32>, memref<16xf32>) outs(%out : memref<16xf32>)
  memref.dealloc %t : memref<16xf32>
  return
}

// CHECK-LABEL: func.func private @callee(
// CHECK-SAME: %arg2: memref<64xi8> {pydps.workspace})
func.func private @callee(%a: memref<16xf32>, %out: memref<16xf32>) {
  %t = memref.alloc() : memref<16xf32>
  linalg.add ins(%a, %a : memref<16xf32>, memref<16xf32>) outs(%t : memref<16xf32>)
  linalg.add ins(%t, %out : memref<16xf32>, memref<16xf32>) outs(%out : memref<16xf32>)
  memref.dealloc %t : memref<16xf32>
  return
}

// The callee gets a slice beside the buffer that it reads.
// CHECK-LABEL: func.func @caller(
// CHECK-SAME: %arg2: memref<128xi8> {pydps.workspace})
// CHECK-COUNT-2: call @callee({{.*}}) : (memref<16xf32>, memref<16xf32>, memref<64xi8>)
func.func @caller(%a: memref<16xf32>, %out: memref<16xf32>) {
  %t = memref.alloc() : memref<16xf32>
  linalg.add ins(%a, %a : memref<16xf32>, memref<16xf32>) outs(%t : memref<16xf32>)
  call @callee(%t, %out) : (memref<16xf32>, memref<16xf32>) -> ()
  call @callee(%t, %out) : (memref<16xf32>, memref<16xf32>) -> ()
  memref.dealloc %t : memref<16xf32>
  return
}

// The next iteration reads %kept again, so %t must lie elsewhere.
// CHECK-LABEL: func.func @loop(
// CHECK-SAME: %arg3: memref<128xi8> {pydps.workspace})
func.func @loop(%a: memref<16xf32>, %out: memref<16xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %kept = memref.alloc() : memref<16xf32>
  linalg.mul ins(%a, %a : memref<16xf32>, memref<16xf32>) outs(%kept : memref<16xf32>)
  scf.for %i = %c0 to %n step %c1 {
    linalg.add ins(%kept, %out : memref<16xf32>, memref<16xf32>) outs(%out : memref<16xf32>)
    %t = memref.alloc() : memref<16xf32>
    linalg.add ins(%a, %a : memref<16xf32>, memref<16xf32>) outs(%t : memref<16xf32>)
    linalg.add ins(%t, %out : memref<16xf32>, memref<16xf32>) outs(%out : memref<16xf32>)
    memref.dealloc %t : memref<16xf32>
  }
  memref.dealloc %kept : memref<16xf32>
  return
}

// CHECK-LABEL: func.func @branches(
// CHECK-SAME: %arg3: memref<64xi8> {pydps.workspace})
func.func @branches(%a: memref<16xf32>, %out: memref<16xf32>, %c: i1) {
  scf.if %c {
    %t = memref.alloc() : memref<16xf32>
    linalg.add ins(%a, %a : memref<16xf32>, memref<16xf32>) outs(%t : memref<16xf32>)
    linalg.add ins(%t, %out : memref<16xf32>, memref<16xf32>) outs(%out : memref<16xf32>)
    memref.dealloc %t : memref<16xf32>
  } else {
    %u = memref.alloc() : memref<16xf32>
    linalg.add ins(%out, %out : memref<16xf32>, memref<16xf32>) outs(%u : memref<16xf32>)
    linalg.add ins(%u, %out : memref<16xf32>, memref<16xf32>) outs(%out : memref<16xf32>)
    memref.dealloc %u : memref<16xf32>
  }
  return
}

// CHECK-LABEL: func.func @stack_buffer(
// CHECK-SAME: %arg2: memref<64xi8> {pydps.workspace})
func.func @stack_buffer(%a: memref<16xf32>, %out: memref<16xf32>) {
  %t = memref.alloca() : memref<16xf32>
  linalg.add ins(%a, %a : memref<16xf32>, memref<16xf32>) outs(%t : memref<16xf32>)
  linalg.add ins(%t, %out : memref<16xf32>, memref<16xf32>) outs(%out : memref<16xf32>)
  return
}

// CHECK-LABEL: func.func @dynamic(
// CHECK-SAME: %arg2: memref<?xi8> {pydps.workspace})
// CHECK: func.func @dynamic_workspace_size(%arg0: memref<?xf32>, %arg1: memref<?xf32>) -> index {
func.func @dynamic(%a: memref<?xf32>, %out: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  %t = memref.alloc(%n) : memref<?xf32>
  %u = memref.alloc(%n) : memref<?xf32>
  linalg.add ins(%a, %a : memref<?xf32>, memref<?xf32>) outs(%t : memref<?xf32>)
  linalg.mul ins(%a, %a : memref<?xf32>, memref<?xf32>) outs(%u : memref<?xf32>)
  linalg.add ins(%t, %out : memref<?xf32>, memref<?xf32>) outs(%out : memref<?xf32>)
  linalg.add ins(%u, %out : memref<?xf32>, memref<?xf32>) outs(%out : memref<?xf32>)
  memref.dealloc %t : memref<?xf32>
  memref.dealloc %u : memref<?xf32>
  return
}
