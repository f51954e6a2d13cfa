// RUN: %guarded
// RUN: pydps check %s %t.guarded
// RUN: %drop-guard call_passes_known_buffers
// RUN: %unguarded
// RUN: not pydps check %s %t.unguarded | FileCheck %s
// CHECK: @main: differs

!m = memref<2x2xf32>

// The caller passes a global that the callee also reads by name.
memref.global "private" @state : !m = dense<[[1.0, 2.0], [3.0, 4.0]]>
func.func private @flip_state(%to: !m) {
  %state = memref.get_global @state : !m
  %t = memref.alloc() : !m
  linalg.transpose ins(%state : !m) outs(%t : !m) permutation = [1, 0]
  memref.copy %t, %to : !m to !m
  memref.dealloc %t : !m
  return
}
func.func @main() {
  %state = memref.get_global @state : !m
  call @flip_state(%state) : (!m) -> ()
  return
}
