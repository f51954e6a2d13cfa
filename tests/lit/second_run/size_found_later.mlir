// The loop's sizes are known to agree only once it works in place. One run must get that far.
// RUN: pydps-opt %s --workspace -o %t
// RUN: pydps-opt %t --workspace | diff %t -
// RUN: FileCheck %s --input-file=%t --implicit-check-not=memref.alloc

// CHECK: func.func @main({{.*}}pydps.result = 0
func.func @main(%a: tensor<?xf32>, %b: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %start = arith.addf %a, %a : tensor<?xf32>
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%state = %start) -> tensor<?xf32> {
    %next = arith.addf %b, %state : tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  return %last : tensor<?xf32>
}
