// The source is a view of the output, and overlaps the place where it goes.
func.func @main(%a: tensor<8xf32>) -> tensor<8xf32> {
  %r = scf.forall (%i) in (1) shared_outs(%out = %a) -> tensor<8xf32> {
    %head = tensor.extract_slice %out[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %head into %out[1] [4] [2] : tensor<4xf32> into tensor<8xf32>
    }
  }
  return %r : tensor<8xf32>
}
