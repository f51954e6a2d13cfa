// The figure in a refusal does not depend on the budget that was refused, so it works as one.

// RUN: not pydps-opt %s --minimize-memory --memory-budget=0 2> %t.refusal
// RUN: sed -n 's/.*the least found is \(.*\) bytes/--memory-budget=\1/p' %t.refusal | tr -d , > %t.flag
// RUN: xargs pydps-opt %s --minimize-memory -o %t < %t.flag
// RUN: grep -q memory-budget %t.flag
// RUN: pydps check %s %t
func.func @main(%arg0: tensor<16x17xi8>, %v11: tensor<16x17xi8>) -> (tensor<32x8x3xi8>) {
  %c16 = arith.constant 16 : index
  %c15 = arith.constant 15 : index
  %k26 = arith.constant 0 : i8
  %k32 = arith.constant -128 : i8
  %c3 = arith.constant 3 : index
  %c1 = arith.constant 1 : index
  %v0 = tensor.empty() : tensor<16x17xi8>
  %v1 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<16x17xi8>) outs(%v0 : tensor<16x17xi8>) {
  ^bb0(%e2: i8, %e3: i8):
    %v4 = linalg.index 0 : index
    %v5 = linalg.index 1 : index
    %v6 = arith.muli %v4, %c15 : index
    %v7 = arith.remui %v6, %c16 : index
    %v8 = arith.cmpi ult, %v7, %c16 : index
    cf.assert %v8, "index out of range"
    %v9 = tensor.extract %arg0[%v7, %v5] : tensor<16x17xi8>
    %v10 = arith.subi %v9, %e2 : i8
    linalg.yield %v10 : i8
  } -> (tensor<16x17xi8>)
  %v17 = tensor.concat dim(0) %v1, %v11 : (tensor<16x17xi8>, tensor<16x17xi8>) -> tensor<32x17xi8>
  %v18 = tensor.empty() : tensor<32x17x3xi8>
  %v19 = linalg.broadcast ins(%v17 : tensor<32x17xi8>) outs(%v18 : tensor<32x17x3xi8>) dimensions = [2]
  %v20 = arith.addi %v19, %v19 : tensor<32x17x3xi8>
  %v21 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%v19, %v20 : tensor<32x17x3xi8>, tensor<32x17x3xi8>) outs(%v18 : tensor<32x17x3xi8>) {
  ^bb0(%e22: i8, %e23: i8, %e24: i8):
    %v25 = arith.addi %e22, %e23 : i8
    linalg.yield %v25 : i8
  } -> (tensor<32x17x3xi8>)
  %v30 = tensor.pad %v21 low[0, 1, 0] high[0, 0, 0] { ^bb0(%i27: index, %i28: index, %i29: index): tensor.yield %k26 : i8 } : tensor<32x17x3xi8> to tensor<32x18x3xi8>
  %v31 = tensor.empty() : tensor<3xi8>
  %v33 = tensor.empty() : tensor<32x8x3xi8>
  %v34 = linalg.fill ins(%k32 : i8) outs(%v33 : tensor<32x8x3xi8>) -> tensor<32x8x3xi8>
  %v35 = linalg.pooling_nwc_max {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[1]> : tensor<1xi64>} ins(%v30, %v31 : tensor<32x18x3xi8>, tensor<3xi8>) outs(%v34 : tensor<32x8x3xi8>) -> tensor<32x8x3xi8>
  %v36 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel"]} outs(%v33 : tensor<32x8x3xi8>) {
  ^bb0(%e37: i8):
    %v38 = linalg.index 0 : index
    %v39 = linalg.index 1 : index
    %v40 = linalg.index 2 : index
    %v41 = arith.muli %v40, %c1 : index
    %v42 = arith.remui %v41, %c3 : index
    %v43 = tensor.extract %v35[%v38, %v39, %v42] : tensor<32x8x3xi8>
    linalg.yield %v43 : i8
  } -> (tensor<32x8x3xi8>)
  return %v36 : tensor<32x8x3xi8>
}
