!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence private @bufferize(!op {transform.consumed}) -> !op
  transform.named_sequence private @add_out_params(!op {transform.consumed}) -> !op

  transform.named_sequence @mine(%input: !op {transform.consumed}) {
    %buffers = transform.include @bufferize failures(propagate) (%input) : (!op) -> !op
    %passed = transform.include @add_out_params failures(propagate) (%buffers) : (!op) -> !op
    %loops = transform.apply_registered_pass "convert-linalg-to-loops" to %passed : (!op) -> !op
    transform.yield
  }
}
