// Tiles every matmul and fill of a network, as a compiler would before it hands that to pydps.
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%m: !op {transform.readonly}) {
    %mm = transform.structured.match ops{["linalg.matmul", "linalg.batch_matmul"]} in %m : (!op) -> !op
    %t, %l:2 = transform.structured.tile_using_for %mm tile_sizes [8, 8] : (!op) -> (!op, !op, !op)
    %f = transform.structured.match ops{["linalg.fill"]} in %m : (!op) -> !op
    %t2, %l2 = transform.structured.tile_using_for %f tile_sizes [8] : (!op) -> (!op, !op)
    transform.yield
  }
}
