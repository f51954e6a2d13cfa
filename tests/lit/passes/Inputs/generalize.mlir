!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%module: !op {transform.readonly}) {
    %adds = transform.structured.match ops{["linalg.add"]} in %module : (!op) -> !op
    transform.structured.generalize %adds : (!op) -> !op
    transform.yield
  }
}
