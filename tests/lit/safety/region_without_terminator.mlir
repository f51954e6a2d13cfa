// RUN: pydps-opt %s --allow-unregistered-dialect -o %t
// RUN: FileCheck %s --input-file=%t

// CHECK: linalg.dot
// CHECK-NEXT: memref.dealloc
func.func @last_op_reads(%a: memref<4xf32>, %o: memref<f32>) {
  "my.task"() ({
    %t = memref.alloc() : memref<4xf32>
    linalg.exp ins(%a : memref<4xf32>) outs(%t : memref<4xf32>)
    linalg.dot ins(%t, %t : memref<4xf32>, memref<4xf32>) outs(%o : memref<f32>)
  }) : () -> ()
  return
}
