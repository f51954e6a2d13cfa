// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// The type of the pad has a dynamic size that folds to a constant.
// CHECK-LABEL: func.func @pad_of_a_cast(
// CHECK-NOT: tensor<
func.func @pad_of_a_cast(%a: tensor<2x2xf32>, %x: f32) -> tensor<4x2xf32> {
  %loose = tensor.cast %a : tensor<2x2xf32> to tensor<2x?xf32>
  %padded = tensor.pad %loose low[1, 0] high[1, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<2x?xf32> to tensor<4x?xf32>
  %r = tensor.cast %padded : tensor<4x?xf32> to tensor<4x2xf32>
  return %r : tensor<4x2xf32>
}

// One-Shot Bufferize compares slices whose offset is the argument of a block.
// CHECK-LABEL: func.func @offset_is_a_block_argument(
// CHECK-NOT: tensor<
func.func @offset_is_a_block_argument(%x: f32) -> tensor<2x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %e = tensor.empty() : tensor<2x4xf32>
  %start = linalg.fill ins(%x : f32) outs(%e : tensor<2x4xf32>) -> tensor<2x4xf32>
  cf.br ^head(%c0, %start : index, tensor<2x4xf32>)
^head(%i: index, %rows: tensor<2x4xf32>):
  %more = arith.cmpi slt, %i, %c2 : index
  cf.cond_br %more, ^body, ^exit
^body:
  %row = tensor.extract_slice %rows[%i, 0] [1, 4] [1, 1] : tensor<2x4xf32> to tensor<4xf32>
  %twice = linalg.add ins(%row, %row : tensor<4xf32>, tensor<4xf32>) outs(%row : tensor<4xf32>) -> tensor<4xf32>
  %updated = tensor.insert_slice %twice into %rows[%i, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<2x4xf32>
  %next = arith.addi %i, %c1 : index
  cf.br ^head(%next, %updated : index, tensor<2x4xf32>)
^exit:
  %r = scf.for %j = %c0 to %c2 step %c1 iter_args(%acc = %start) -> tensor<2x4xf32> {
    %line = tensor.extract_slice %rows[%j, 0] [1, 4] [1, 1] : tensor<2x4xf32> to tensor<4xf32>
    %new = tensor.insert_slice %line into %acc[%j, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<2x4xf32>
    scf.yield %new : tensor<2x4xf32>
  }
  return %r : tensor<2x4xf32>
}
