// A generated program. Inside a loop of blocks, a switch accumulates into a fill from before the loop.
// RUN: pydps check %s --fold-views --identity-layouts

func.func private @f52(%n: index, %p: i1, %q: i1, %x: f32, %a50: tensor<4x?xf32>, %a51: tensor<4xf32>, %depth: index) -> (tensor<4xf32>, tensor<4x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k3 = arith.constant 3.0 : f32
  %c3 = arith.constant 3 : index
  %k1 = arith.constant 1.0 : f32
  %v53 = arith.cmpi sgt, %depth, %c0 : index
  %v54 = scf.if %v53 -> (tensor<4x?xf32>) {
    %v55 = tensor.empty() : tensor<4x4xf32>
    %v56 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} ins(%a50, %a50 : tensor<4x?xf32>, tensor<4x?xf32>) outs(%v55 : tensor<4x4xf32>) {
    ^bb0(%e57: f32, %e58: f32, %e59: f32):
      %v60 = arith.addf %e57, %e58 : f32
      linalg.yield %v60 : f32
    } -> tensor<4x4xf32>
    %v61 = arith.subi %depth, %c1 : index
    %v62, %v63 = func.call @f52(%n, %p, %p, %x, %a50, %a51, %v61) : (index, i1, i1, f32, tensor<4x?xf32>, tensor<4xf32>, index) -> (tensor<4xf32>, tensor<4x?xf32>)
    scf.yield %v63 : tensor<4x?xf32>
  } else { scf.yield %a50 : tensor<4x?xf32> }
  %v64 = tensor.empty() : tensor<4x4xf32>
  %v65 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} ins(%v54, %a50 : tensor<4x?xf32>, tensor<4x?xf32>) outs(%v64 : tensor<4x4xf32>) {
  ^bb0(%e66: f32, %e67: f32, %e68: f32):
    %v69 = arith.mulf %e66, %e67 : f32
    linalg.yield %v69 : f32
  } -> tensor<4x4xf32>
  %v70 = tensor.dim %a50, %c1 : tensor<4x?xf32>
  %v71 = tensor.empty(%v70) : tensor<?xf32>
  %v72 = linalg.fill ins(%k3 : f32) outs(%v71 : tensor<?xf32>) -> tensor<?xf32>
  %v73 = arith.select %q, %c3, %c0 : index
  %v80, %v81, %v82 = scf.while (%v77 = %c0, %v78 = %v72, %v79 = %v72) : (index, tensor<?xf32>, tensor<?xf32>) -> (index, tensor<?xf32>, tensor<?xf32>) {
    %v83 = arith.cmpi slt, %v77, %v73 : index
    scf.condition(%v83) %v77, %v78, %v79 : index, tensor<?xf32>, tensor<?xf32>
  } do {
  ^bb0(%i74: index, %v75: tensor<?xf32>, %v76: tensor<?xf32>):
    %v84 = linalg.fill ins(%k3 : f32) outs(%v75 : tensor<?xf32>) -> tensor<?xf32>
    %v85 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]} ins(%v65 : tensor<4x4xf32>) outs(%v84 : tensor<?xf32>) {
    ^bb0(%e86: f32, %e87: f32):
      %v88 = arith.addf %e86, %e87 : f32
      linalg.yield %v88 : f32
    } -> tensor<?xf32>
    %v89 = arith.addi %i74, %c1 : index
    scf.yield %v89, %v85, %v75 : index, tensor<?xf32>, tensor<?xf32>
  }
  %v90 = tensor.cast %v82 : tensor<?xf32> to tensor<4xf32>
  %v91 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%v81 : tensor<?xf32>) outs(%v82 : tensor<?xf32>) {
  ^bb0(%e92: f32, %e93: f32):
    %v94 = arith.subf %e92, %k1 : f32
    linalg.yield %v94 : f32
  } -> tensor<?xf32>
  %v95 = linalg.add ins(%v65, %a50 : tensor<4x4xf32>, tensor<4x?xf32>) outs(%v64 : tensor<4x4xf32>) -> tensor<4x4xf32>
  %v96 = tensor.cast %v95 : tensor<4x4xf32> to tensor<4x?xf32>
  return %v90, %v96 : tensor<4xf32>, tensor<4x?xf32>
}
func.func @main(%n: index, %p: i1, %q: i1, %x: f32, %a0: tensor<4x4xf32>, %a1: tensor<4x4xf32>, %out: memref<4x4xf32>) -> (tensor<4x?xf32>, tensor<4x4xf32>, f32) {
  %k0 = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %v2 = tensor.empty() : tensor<4x4xf32>
  %v3 = linalg.fill ins(%k0 : f32) outs(%v2 : tensor<4x4xf32>) -> tensor<4x4xf32>
  cf.br ^b6(%c0, %v3 : index, tensor<4x4xf32>)
^b6(%i4: index, %v5: tensor<4x4xf32>):
  %v9 = arith.cmpi slt, %i4, %n : index
  cf.cond_br %v9, ^b7, ^b8
^b7:
  %v10 = arith.select %q, %c0, %c1 : index
  %v11 = scf.index_switch %v10 -> tensor<4x4xf32> case 1 {
    %v12 = arith.addi %n, %c2 : index
    %v13 = arith.addi %n, %c2 : index
    %v14 = tensor.empty(%v12, %v13) : tensor<?x?xf32>
    %v15 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} ins(%a1, %v5 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%v14 : tensor<?x?xf32>) {
    ^bb0(%e16: f32, %e17: f32, %e18: f32):
      %v19 = arith.subf %e16, %e17 : f32
      linalg.yield %v19 : f32
    } -> tensor<?x?xf32>
    %v20 = tensor.cast %v15 : tensor<?x?xf32> to tensor<4x4xf32>
    scf.yield %v20 : tensor<4x4xf32>
  } default {
    %v21 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} ins(%a1, %v3 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%v3 : tensor<4x4xf32>) {
    ^bb0(%e22: f32, %e23: f32, %e24: f32):
      %v25 = arith.addf %e22, %e23 : f32
      %v26 = arith.addf %v25, %e24 : f32
      linalg.yield %v26 : f32
    } -> tensor<4x4xf32>
    scf.yield %v21 : tensor<4x4xf32>
  }
  %v27 = arith.addi %i4, %c1 : index
  cf.br ^b6(%v27, %v11 : index, tensor<4x4xf32>)
^b8:
  %v28 = tensor.extract_slice %v3[1, 0] [2, 4] [1, 1] : tensor<4x4xf32> to tensor<2x4xf32>
  %v29 = tensor.empty() : tensor<2x4xf32>
  %v30 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} ins(%v28, %v28 : tensor<2x4xf32>, tensor<2x4xf32>) outs(%v29 : tensor<2x4xf32>) {
  ^bb0(%e31: f32, %e32: f32, %e33: f32):
    %v34 = arith.addf %e31, %e32 : f32
    linalg.yield %v34 : f32
  } -> tensor<2x4xf32>
  %v35 = tensor.concat dim(0) %v28, %v30 : (tensor<2x4xf32>, tensor<2x4xf32>) -> tensor<4x4xf32>
  cf.cond_br %p, ^b36, ^b37
^b36:
  %v39 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} ins(%v35, %v5 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%v2 : tensor<4x4xf32>) {
  ^bb0(%e40: f32, %e41: f32, %e42: f32):
    %v43 = arith.addf %e40, %e41 : f32
    linalg.yield %v43 : f32
  } -> tensor<4x4xf32>
  cf.br ^b38(%v5, %v39 : tensor<4x4xf32>, tensor<4x4xf32>)
^b37:
  %v44 = arith.select %p, %c1, %c0 : index
  %v45 = tensor.extract_slice %v35[%v44, 0] [1, 4] [1, 1] : tensor<4x4xf32> to tensor<4xf32>
  %v46 = linalg.broadcast ins(%v45 : tensor<4xf32>) outs(%v3 : tensor<4x4xf32>) dimensions = [1]
  cf.br ^b38(%v46, %a1 : tensor<4x4xf32>, tensor<4x4xf32>)
^b38(%v47: tensor<4x4xf32>, %v48: tensor<4x4xf32>):
  %v49 = tensor.insert_slice %v35 into %v3[0, 0] [4, 4] [1, 1] : tensor<4x4xf32> into tensor<4x4xf32>
  %v97 = tensor.cast %v5 : tensor<4x4xf32> to tensor<4x?xf32>
  %v98 = tensor.extract_slice %v35[0, 3] [4, 1] [1, 1] : tensor<4x4xf32> to tensor<4xf32>
  %v99, %v100 = func.call @f52(%n, %p, %p, %k0, %v97, %v98, %c2) : (index, i1, i1, f32, tensor<4x?xf32>, tensor<4xf32>, index) -> (tensor<4xf32>, tensor<4x?xf32>)
  bufferization.materialize_in_destination %v48 in writable %out : (tensor<4x4xf32>, memref<4x4xf32>) -> ()
  return %v100, %v48, %x : tensor<4x?xf32>, tensor<4x4xf32>, f32
}

