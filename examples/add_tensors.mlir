// The add of add_tosa.mlir, lowered to linalg on tensors.
#id = affine_map<(i, j) -> (i, j)>
func.func @add(%a: tensor<2x3xbf16>, %b: tensor<2x3xbf16>) -> tensor<2x3xbf16> {
  %empty = tensor.empty() : tensor<2x3xbf16>
  %sum = linalg.generic {indexing_maps = [#id, #id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%a, %b : tensor<2x3xbf16>, tensor<2x3xbf16>) outs(%empty : tensor<2x3xbf16>) {
  ^bb0(%x: bf16, %y: bf16, %unused: bf16):
    %s = arith.addf %x, %y : bf16
    linalg.yield %s : bf16
  } -> tensor<2x3xbf16>
  return %sum : tensor<2x3xbf16>
}
