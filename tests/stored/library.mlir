// pydps 0.1.0 as a transform library for MLIR 22, with the patterns: alloc-to-arg, copy-removal, in-place.
//
//   mlir-opt in.mlir --transform-preload-library=transform-library-paths=THIS_FILE --transform-interpreter
//
// Sequences whose names start with pydps_ are internal.
!op = !transform.any_op
!value = !transform.any_value
!count = !transform.param<i64>

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%input: !op {transform.consumed}) {
    transform.include @lower_tosa failures(propagate) (%input) : (!op) -> ()
    %buffers = transform.include @bufferize failures(propagate) (%input) : (!op) -> !op
    %passed = transform.include @add_out_params failures(propagate) (%buffers) : (!op) -> !op
    %freed = transform.include @free_buffers failures(propagate) (%passed) : (!op) -> !op
    transform.yield
  }

  // TOSA to linalg on tensors. MLIR's tosa-to-linalg-pipeline also validates against a profile,
  // which real exports fail, so the conversions are named one by one.
  transform.named_sequence @lower_tosa(%module: !transform.any_op {transform.readonly}) {
    %f0 = transform.structured.match ops{["func.func"]} in %module : (!transform.any_op) -> !transform.any_op
    %f1 = transform.apply_registered_pass "tosa-to-scf" to %f0 : (!transform.any_op) -> !transform.any_op
    %f2 = transform.apply_registered_pass "tosa-to-linalg-named" to %f1 : (!transform.any_op) -> !transform.any_op
    %f3 = transform.apply_registered_pass "tosa-to-linalg" to %f2 : (!transform.any_op) -> !transform.any_op
    %f4 = transform.apply_registered_pass "tosa-to-arith" to %f3 : (!transform.any_op) -> !transform.any_op
    %f5 = transform.apply_registered_pass "tosa-to-tensor" to %f4 : (!transform.any_op) -> !transform.any_op
    // Shape constants are left without users.
    transform.apply_dce to %f5 : !transform.any_op
    transform.yield
  }

  // Tensors to identity-layout memrefs, without overwriting a tensor argument.
  //
  // One-Shot Bufferize writes to the arguments of a function whose boundary it converts. So the
  // bodies go first, where arguments are read-only, and then the boundaries, where nothing writes.
  transform.named_sequence @bufferize(%input: !op {transform.consumed}) -> !op {
    %functions = transform.structured.match ops{["func.func"]} in %input : (!op) -> !op
    %nested = transform.foreach %functions : !op -> !op {
    ^bb0(%function: !op):
      %parent = transform.get_parent_op %function : (!op) -> !op
      %inner = transform.include @pydps_except failures(propagate) (%parent, %input) : (!op, !op) -> !op
      transform.yield %inner : !op
    }
    transform.debug.emit_remark_at %nested, "pydps script refuses this: MLIR's passes skip the functions of a nested module" : !op
    transform.match.operation_empty %nested : !op loc("refused by pydps script; use pydps-opt")

    %partial = transform.include @pydps_partial_writes failures(propagate) (%input) : (!op) -> !op
    transform.debug.emit_remark_at %partial, "pydps script refuses this: MLIR may take this write for a whole one, and lose the tensor's other elements" : !op
    transform.match.operation_empty %partial : !op loc("refused by pydps script; use pydps-opt")

    %old_allocs = transform.structured.match ops{["bufferization.clone", "memref.alloc"]} in %input : (!op) -> !op
    %old_count = transform.num_associations %old_allocs : (!op) -> !count
    %structured = transform.apply_registered_pass "convert-elementwise-to-linalg" to %input : (!op) -> !op
    %bodies = transform.apply_registered_pass "one-shot-bufferize" with options = {"allow-return-allocs-from-loops" = true, "unknown-type-conversion" = "identity-layout-map"} to %structured : (!op) -> !op

    %edges = transform.structured.match ops{["bufferization.to_buffer", "bufferization.to_tensor"]} in %bodies : (!op) -> !op
    %unfinished = transform.include @pydps_if_any failures(propagate) (%edges, %bodies) : (!op, !op) -> !op
    %finished = transform.include @pydps_if_none failures(propagate) (%edges, %bodies) : (!op, !op) -> !op
    %calls = transform.structured.match ops{["func.call", "func.call_indirect"]} in %bodies : (!op) -> !op
    %taking = transform.include @pydps_taking_shaped failures(propagate) (%calls) : (!op) -> !op
    %giving = transform.include @pydps_giving_shaped failures(propagate) (%calls) : (!op) -> !op
    %constants = transform.structured.match ops{["func.constant"]} in %bodies : (!op) -> !op
    %links = transform.merge_handles deduplicate %taking, %giving, %constants : !op
    %tensor_links = transform.include @pydps_if_any failures(propagate) (%edges, %links) : (!op, !op) -> !op
    transform.debug.emit_remark_at %tensor_links, "pydps script refuses this: in a module with tensors, calls must be direct and pass only scalars" : !op
    transform.match.operation_empty %tensor_links : !op loc("refused by pydps script; use pydps-opt")
    %boundaries = transform.apply_registered_pass "one-shot-bufferize" with options = {"bufferize-function-boundaries" = true, "copy-before-write" = true, "function-boundary-type-conversion" = "identity-layout-map", "unknown-type-conversion" = "identity-layout-map"} to %unfinished : (!op) -> !op
    // Canonicalization takes a clone for an alias, even if one of the two is written later.
    %cloned = transform.apply_registered_pass "convert-bufferization-to-memref" to %boundaries : (!op) -> !op
    // Loops stop carrying their buffers, and copies of a slice onto itself go.
    %folded = transform.apply_registered_pass "canonicalize" to %cloned : (!op) -> !op
    %shared = transform.apply_registered_pass "cse" to %folded : (!op) -> !op
    %clean = transform.apply_registered_pass "canonicalize" to %shared : (!op) -> !op
    %module = transform.merge_handles deduplicate %clean, %finished : !op

    %allocs = transform.structured.match ops{["bufferization.clone", "memref.alloc"]} in %module : (!op) -> !op
    %count = transform.num_associations %allocs : (!op) -> !count
    %manual = transform.include @pydps_manual_memory failures(propagate) (%module) : (!op) -> !op
    %leaks = transform.include @pydps_if_ne failures(propagate) (%old_count, %count, %manual) : (!count, !count, !op) -> !op
    transform.debug.emit_remark_at %leaks, "pydps script refuses this: this op may free or keep a buffer, so MLIR cannot free the buffers of the module's tensors" : !op
    transform.match.operation_empty %leaks : !op loc("refused by pydps script; use pydps-opt")
    transform.yield %module : !op
  }

  // The writes to part of a tensor that One-Shot Bufferize may take for writes to all of it. When it
  // gives such an op a new buffer, it does not copy the old contents in.
  transform.named_sequence @pydps_partial_writes(%module: !op {transform.readonly}) -> !op {
    // It compares a vector's sizes with the tensor's leading ones, which is right at equal rank.
    %transfers = transform.structured.match ops{["vector.transfer_write"]} in %module : (!op) -> !op
    %rank_0 = transform.structured.match ops{["vector.transfer_write"]} attributes {permutation_map = affine_map<() -> ()>} in %module : (!op) -> !op
    %rank_1 = transform.structured.match ops{["vector.transfer_write"]} attributes {permutation_map = affine_map<(d0) -> (d0)>} in %module : (!op) -> !op
    %rank_2 = transform.structured.match ops{["vector.transfer_write"]} attributes {permutation_map = affine_map<(d0, d1) -> (d0, d1)>} in %module : (!op) -> !op
    %rank_3 = transform.structured.match ops{["vector.transfer_write"]} attributes {permutation_map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>} in %module : (!op) -> !op
    %rank_4 = transform.structured.match ops{["vector.transfer_write"]} attributes {permutation_map = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>} in %module : (!op) -> !op
    %rank_5 = transform.structured.match ops{["vector.transfer_write"]} attributes {permutation_map = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3, d4)>} in %module : (!op) -> !op
    %rank_6 = transform.structured.match ops{["vector.transfer_write"]} attributes {permutation_map = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3, d4, d5)>} in %module : (!op) -> !op
    %rank_7 = transform.structured.match ops{["vector.transfer_write"]} attributes {permutation_map = affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d1, d2, d3, d4, d5, d6)>} in %module : (!op) -> !op
    %rank_8 = transform.structured.match ops{["vector.transfer_write"]} attributes {permutation_map = affine_map<(d0, d1, d2, d3, d4, d5, d6, d7) -> (d0, d1, d2, d3, d4, d5, d6, d7)>} in %module : (!op) -> !op
    %plain = transform.merge_handles deduplicate %rank_0, %rank_1, %rank_2, %rank_3, %rank_4, %rank_5, %rank_6, %rank_7, %rank_8 : !op
    %projected = transform.include @pydps_except failures(propagate) (%transfers, %plain) : (!op, !op) -> !op
    %projected_on_tensors = transform.include @pydps_giving failures(propagate) (%projected) : (!op) -> !op

    // It takes any output that a body does not read for overwritten, a diagonal too.
    %generics = transform.collect_matching @pydps_match_parallel in %module : (!op) -> !op
    %dense = transform.collect_matching @pydps_match_dense_outputs in %module : (!op) -> !op
    %sparse = transform.include @pydps_except failures(propagate) (%generics, %dense) : (!op, !op) -> !op
    %lossy = transform.foreach %sparse : !op -> !op {
    ^bb0(%generic: !op):
      %outputs = transform.match.structured %generic : (!op) -> !value {
      ^bb0(%op: !op):
        %inits = transform.match.structured.init %op[all] : (!op) -> !value
        transform.match.structured.yield %inits : !value
      }
      %producers = transform.include @pydps_producers failures(propagate) (%outputs, %generic) : (!value, !op) -> !op
      %empty = transform.select "tensor.empty" in %producers : (!op) -> !op
      %output_count = transform.num_associations %outputs : (!value) -> !count
      %empty_count = transform.num_associations %empty : (!op) -> !count
      %with_contents = transform.include @pydps_if_ne failures(propagate) (%output_count, %empty_count, %generic) : (!count, !count, !op) -> !op
      %on_tensors = transform.include @pydps_giving failures(propagate) (%with_contents) : (!op) -> !op
      transform.yield %on_tensors : !op
    }
    %all = transform.merge_handles deduplicate %projected_on_tensors, %lossy : !op
    transform.yield %all : !op
  }

  // The comparisons keep [all] from an empty list, on which it fails an assertion.
  transform.named_sequence @pydps_match_parallel(%candidate: !op {transform.readonly}) -> !op {
    transform.match.operation_name %candidate ["linalg.generic"] : !op
    transform.match.structured %candidate : !op {
    ^bb0(%op: !op):
      %zero = transform.param.constant 0 : i64 -> !count
      %rank = transform.match.structured.rank %op : (!op) -> !count
      transform.match.param.cmpi gt %rank, %zero : !count
      %outputs = transform.match.structured.num_inits %op : (!op) -> !count
      transform.match.param.cmpi gt %outputs, %zero : !count
      transform.match.structured.dim %op[all] {parallel} : !op
      transform.match.structured.yield
    }
    transform.yield %candidate : !op
  }

  // The comparisons keep [all] from an empty list, on which it fails an assertion.
  transform.named_sequence @pydps_match_dense_outputs(%candidate: !op {transform.readonly}) -> !op {
    transform.match.operation_name %candidate ["linalg.generic"] : !op
    transform.match.structured %candidate : !op {
    ^bb0(%op: !op):
      %zero = transform.param.constant 0 : i64 -> !count
      %rank = transform.match.structured.rank %op : (!op) -> !count
      transform.match.param.cmpi gt %rank, %zero : !count
      %outputs = transform.match.structured.num_inits %op : (!op) -> !count
      transform.match.param.cmpi gt %outputs, %zero : !count
      transform.match.structured.init %op[all] {projected_permutation} : !op
      transform.match.structured.yield
    }
    transform.yield %candidate : !op
  }

  // Buffer results become out-params, and results are computed in them where that is plainly safe.
  //
  // MLIR's pass adds a copy to each out-param before each return. Its own hoisting is wrong for
  // several returns and crashes on one alloc returned twice, so the PDLL removes the copies instead.
  transform.named_sequence @add_out_params(%original: !op {transform.consumed}) -> !op {
    // A clone becomes an alloc, which can move.
    %input = transform.apply_registered_pass "convert-bufferization-to-memref" to %original : (!op) -> !op
    %calls = transform.structured.match ops{["func.call", "func.call_indirect"]} in %input : (!op) -> !op
    %giving = transform.include @pydps_giving_shaped failures(propagate) (%calls) : (!op) -> !op
    transform.debug.emit_remark_at %giving, "pydps script refuses this: the result of a call may alias a buffer that the caller can see" : !op
    transform.match.operation_empty %giving : !op loc("refused by pydps script; use pydps-opt")
    %returns = transform.structured.match ops{["func.return"]} in %input : (!op) -> !op
    %buffer_returns = transform.include @pydps_taking_shaped failures(propagate) (%returns) : (!op) -> !op
    %constants = transform.structured.match ops{["func.constant"]} in %input : (!op) -> !op
    %addresses = transform.include @pydps_if_any failures(propagate) (%buffer_returns, %constants) : (!op, !op) -> !op
    transform.debug.emit_remark_at %addresses, "pydps script refuses this: a function whose address is taken must keep its signature" : !op
    transform.match.operation_empty %addresses : !op loc("refused by pydps script; use pydps-opt")
    %forged = transform.structured.match ops{["memref.alloc"]} attributes {pydps.movable} in %input : (!op) -> !op
    transform.debug.emit_remark_at %forged, "pydps script refuses this: the attribute pydps.movable is the script's own" : !op
    transform.match.operation_empty %forged : !op loc("refused by pydps script; use pydps-opt")
    %unsized = transform.include @pydps_unsized_returns failures(propagate) (%buffer_returns, %input) : (!op, !op) -> !op
    transform.debug.emit_remark_at %unsized, "pydps script refuses this: the size of a result may depend on data, so a caller could not allocate it" : !op
    transform.match.operation_empty %unsized : !op loc("refused by pydps script; use pydps-opt")

    %manual = transform.include @pydps_manual_memory failures(propagate) (%input) : (!op) -> !op
    %leaks = transform.foreach %buffer_returns : !op -> !op {
    ^bb0(%return: !op):
      %allocs = transform.include @pydps_movable_allocs failures(propagate) (%return) : (!op) -> !op
      // Handles do not outlive a pass. The attribute goes with the alloc.
      transform.annotate %allocs "pydps.movable" : !op
      %left = transform.include @pydps_allocated_results failures(propagate) (%return, %allocs) : (!op, !op) -> !op
      %leaking = transform.include @pydps_if_any failures(propagate) (%manual, %left) : (!op, !op) -> !op
      transform.yield %leaking : !op
    }
    transform.debug.emit_remark_at %leaks, "pydps script refuses this: this result would be copied out and never freed, since the module frees or keeps buffers itself" : !op
    transform.match.operation_empty %leaks : !op loc("refused by pydps script; use pydps-opt")

    %module = transform.apply_registered_pass "buffer-results-to-out-params" with options = {"add-result-attr" = true, "modify-public-functions" = true} to %input : (!op) -> !op
    transform.include @pydps_move_allocs failures(propagate) (%module) : (!op) -> ()
    transform.yield %module : !op
  }

  // pdl_match runs the pattern's rewrite too. The handles that then dangle end with this sequence.
  transform.named_sequence @pydps_move_allocs(%module: !op {transform.readonly}) {
    %allocs = transform.structured.match ops{["memref.alloc"]} attributes {pydps.movable} in %module : (!op) -> !op
    %copies = transform.foreach %allocs : !op -> !op {
    ^bb0(%alloc: !op):
      // An alloc that is returned twice moves into one out-param, and is copied to the other.
      %all = transform.include @pydps_copies_from failures(propagate) (%alloc) : (!op) -> !op
      // split_handle crashes on fewer ops than it has results.
      %twice = transform.merge_handles %all, %all : !op
      %one, %others = transform.split_handle %twice {overflow_result = 1} : (!op) -> (!op, !op)
      transform.yield %one : !op
    }
    transform.annotate %copies "pydps.to_arg" : !op
    // The pattern sees these copies alone, so a mark in the input has no effect.
    transform.with_pdl_patterns %copies : !op {
    ^bb0(%scope: !op):
      pdl.pattern @AllocToArg_memref_alloc : benefit(0) {
        %0 = type
        %1 = operands
        %2 = operation "memref.alloc"(%1 : !pdl.range<value>)  -> (%0 : !pdl.type)
        %3 = result 0 of %2
        %4 = operand : %0
        %5 = attribute = unit
        %6 = types
        %7 = operation "memref.copy"(%3, %4 : !pdl.value, !pdl.value)  {"pydps.to_arg" = %5} -> (%6 : !pdl.range<type>)
        rewrite %7 {
          erase %7
          replace %2 with(%4 : !pdl.value)
        }
      }
      transform.sequence %scope : !op failures(propagate) {
      ^bb0(%marked: !op):
        %erased = transform.pdl_match @AllocToArg_memref_alloc in %marked : (!op) -> !op
      }
    }
    transform.yield
  }

  // The ops that may hand %return a heap buffer other than %moved, which its caller was to free.
  transform.named_sequence @pydps_allocated_results(%return: !op {transform.readonly}, %moved: !op {transform.readonly}) -> !op {
    %function = transform.get_parent_op %return : (!op) -> !op
    %results = transform.include @pydps_operands failures(propagate) (%return) : (!op) -> !value
    %producers = transform.include @pydps_producers failures(propagate) (%results, %return) : (!value, !op) -> !op
    %buffers = transform.include @pydps_giving_shaped failures(propagate) (%producers) : (!op) -> !op
    %globals = transform.structured.match ops{["memref.get_global"]} in %function : (!op) -> !op
    %safe = transform.merge_handles deduplicate %moved, %globals : !op
    %unknown = transform.include @pydps_except failures(propagate) (%buffers, %safe) : (!op, !op) -> !op
    %branches = transform.structured.match ops{["cf.br", "cf.cond_br", "cf.switch", "llvm.br", "llvm.cond_br", "llvm.switch"]} in %function : (!op) -> !op
    %carrying = transform.include @pydps_taking_shaped failures(propagate) (%branches) : (!op) -> !op
    %all = transform.merge_handles deduplicate %unknown, %carrying : !op
    transform.yield %all : !op
  }

  // The allocs that %return returns and that can live in their out-params instead.
  //
  //   1. The function has no other return, so an out-param has one source.
  //   2. The alloc and its views are only read and written. Nothing frees it, sees its address or
  //      relies on its alignment, and no loop carries it, so only its latest instance is in use.
  //   3. No memref.copy reads it, so that those which do after the pass are the pass's own.
  transform.named_sequence @pydps_movable_allocs(%return: !op {transform.readonly}) -> !op {
    %function = transform.get_parent_op %return : (!op) -> !op
    %returns = transform.structured.match ops{["func.return"]} in %function : (!op) -> !op
    %other_returns = transform.include @pydps_except failures(propagate) (%returns, %return) : (!op, !op) -> !op
    %results = transform.include @pydps_operands failures(propagate) (%return) : (!op) -> !value
    %producers = transform.include @pydps_producers failures(propagate) (%results, %return) : (!value, !op) -> !op
    %allocs = transform.select "memref.alloc" in %producers : (!op) -> !op

    %views = transform.structured.match ops{["memref.collapse_shape", "memref.expand_shape", "memref.subview"]} in %function : (!op) -> !op
    %accesses = transform.structured.match ops{["affine.load", "affine.store", "func.return", "memref.copy", "memref.dim", "memref.load", "memref.store", "vector.transfer_read", "vector.transfer_write"]} in %function : (!op) -> !op
    %structured = transform.structured.match interface{LinalgOp} in %function : (!op) -> !op
    %harmless = transform.merge_handles deduplicate %accesses, %structured : !op
    %stores = transform.structured.match ops{["affine.store", "memref.store"]} in %function : (!op) -> !op
    %captures = transform.include @pydps_storing_shaped failures(propagate) (%stores) : (!op) -> !op
    // An attribute can only be matched with its value.
    %aligned_1 = transform.structured.match ops{["memref.load", "memref.store"]} attributes {alignment = 2 : i64} in %function : (!op) -> !op
    %aligned_2 = transform.structured.match ops{["memref.load", "memref.store"]} attributes {alignment = 4 : i64} in %function : (!op) -> !op
    %aligned_3 = transform.structured.match ops{["memref.load", "memref.store"]} attributes {alignment = 8 : i64} in %function : (!op) -> !op
    %aligned_4 = transform.structured.match ops{["memref.load", "memref.store"]} attributes {alignment = 16 : i64} in %function : (!op) -> !op
    %aligned_5 = transform.structured.match ops{["memref.load", "memref.store"]} attributes {alignment = 32 : i64} in %function : (!op) -> !op
    %aligned_6 = transform.structured.match ops{["memref.load", "memref.store"]} attributes {alignment = 64 : i64} in %function : (!op) -> !op
    %aligned_7 = transform.structured.match ops{["memref.load", "memref.store"]} attributes {alignment = 128 : i64} in %function : (!op) -> !op
    %aligned_8 = transform.structured.match ops{["memref.load", "memref.store"]} attributes {alignment = 256 : i64} in %function : (!op) -> !op
    %aligned_9 = transform.structured.match ops{["memref.load", "memref.store"]} attributes {alignment = 512 : i64} in %function : (!op) -> !op
    %aligned_10 = transform.structured.match ops{["memref.load", "memref.store"]} attributes {alignment = 1024 : i64} in %function : (!op) -> !op
    %aligned_11 = transform.structured.match ops{["memref.load", "memref.store"]} attributes {alignment = 2048 : i64} in %function : (!op) -> !op
    %aligned_12 = transform.structured.match ops{["memref.load", "memref.store"]} attributes {alignment = 4096 : i64} in %function : (!op) -> !op
    %aligned_13 = transform.structured.match ops{["memref.load", "memref.store"]} attributes {alignment = 8192 : i64} in %function : (!op) -> !op
    %aligned_14 = transform.structured.match ops{["memref.load", "memref.store"]} attributes {alignment = 16384 : i64} in %function : (!op) -> !op
    %aligned_15 = transform.structured.match ops{["memref.load", "memref.store"]} attributes {alignment = 32768 : i64} in %function : (!op) -> !op
    %aligned_16 = transform.structured.match ops{["memref.load", "memref.store"]} attributes {alignment = 65536 : i64} in %function : (!op) -> !op
    %demanding = transform.merge_handles deduplicate %captures, %aligned_1, %aligned_2, %aligned_3, %aligned_4, %aligned_5, %aligned_6, %aligned_7, %aligned_8, %aligned_9, %aligned_10, %aligned_11, %aligned_12, %aligned_13, %aligned_14, %aligned_15, %aligned_16 : !op

    %movable = transform.foreach %allocs : !op -> !op {
    ^bb0(%level_0: !op):
      // Sequences cannot recurse. A view below the last level counts as an obstacle.
      %users_0 = transform.include @pydps_users failures(propagate) (%level_0) : (!op) -> !op
      %rest_0 = transform.include @pydps_except failures(propagate) (%users_0, %harmless) : (!op, !op) -> !op
      %unknown_0 = transform.include @pydps_except failures(propagate) (%rest_0, %views) : (!op, !op) -> !op
      %level_1 = transform.include @pydps_except failures(propagate) (%rest_0, %unknown_0) : (!op, !op) -> !op
      %users_1 = transform.include @pydps_users failures(propagate) (%level_1) : (!op) -> !op
      %rest_1 = transform.include @pydps_except failures(propagate) (%users_1, %harmless) : (!op, !op) -> !op
      %unknown_1 = transform.include @pydps_except failures(propagate) (%rest_1, %views) : (!op, !op) -> !op
      %level_2 = transform.include @pydps_except failures(propagate) (%rest_1, %unknown_1) : (!op, !op) -> !op
      %users_2 = transform.include @pydps_users failures(propagate) (%level_2) : (!op) -> !op
      %rest_2 = transform.include @pydps_except failures(propagate) (%users_2, %harmless) : (!op, !op) -> !op
      %unknown_2 = transform.include @pydps_except failures(propagate) (%rest_2, %views) : (!op, !op) -> !op
      %level_3 = transform.include @pydps_except failures(propagate) (%rest_2, %unknown_2) : (!op, !op) -> !op
      %users_3 = transform.include @pydps_users failures(propagate) (%level_3) : (!op) -> !op
      %rest_3 = transform.include @pydps_except failures(propagate) (%users_3, %harmless) : (!op, !op) -> !op
      %unknown_3 = transform.include @pydps_except failures(propagate) (%rest_3, %views) : (!op, !op) -> !op
      %level_4 = transform.include @pydps_except failures(propagate) (%rest_3, %unknown_3) : (!op, !op) -> !op
      %copies = transform.include @pydps_copies_from failures(propagate) (%level_0) : (!op) -> !op
      %obstacles = transform.merge_handles deduplicate %other_returns, %demanding, %copies, %level_4, %unknown_0, %unknown_1, %unknown_2, %unknown_3 : !op
      %kept = transform.include @pydps_if_none failures(propagate) (%obstacles, %level_0) : (!op, !op) -> !op
      transform.yield %kept : !op
    }
    transform.yield %movable : !op
  }

  // The memref.copy ops whose source is %alloc itself.
  transform.named_sequence @pydps_copies_from(%alloc: !op {transform.readonly}) -> !op {
    %users = transform.include @pydps_users failures(propagate) (%alloc) : (!op) -> !op
    %copies = transform.select "memref.copy" in %users : (!op) -> !op
    %readers = transform.foreach %copies : !op -> !op {
    ^bb0(%copy: !op):
      %source = transform.get_operand %copy[0] : (!op) -> !value
      %producer = transform.include @pydps_producers failures(propagate) (%source, %copy) : (!value, !op) -> !op
      %missed = transform.include @pydps_except failures(propagate) (%alloc, %producer) : (!op, !op) -> !op
      %kept = transform.include @pydps_if_none failures(propagate) (%missed, %copy) : (!op, !op) -> !op
      transform.yield %kept : !op
    }
    transform.yield %readers : !op
  }

  // Those of %returns with a result whose size a caller may be unable to work out.
  //
  // A script cannot look into a type. A result passes if its type is that of a value known to be
  // static, or if a few steps of views, dims and arithmetic lead from it to arguments and constants.
  transform.named_sequence @pydps_unsized_returns(%returns: !op {transform.readonly}, %module: !op {transform.readonly}) -> !op {
    %zero = transform.param.constant 0 : i64 -> !count
    %allocs = transform.structured.match ops{["memref.alloc", "memref.alloca"]} in %module : (!op) -> !op
    %static_allocs = transform.foreach %allocs : !op -> !op {
    ^bb0(%alloc: !op):
      %sizes = transform.include @pydps_operands failures(propagate) (%alloc) : (!op) -> !value
      %count = transform.num_associations %sizes : (!value) -> !count
      %kept = transform.include @pydps_if_eq failures(propagate) (%count, %zero, %alloc) : (!count, !count, !op) -> !op
      transform.yield %kept : !op
    }
    %always_static = transform.structured.match ops{["arith.constant", "memref.get_global", "vector.broadcast", "vector.load", "vector.transfer_read"]} in %module : (!op) -> !op
    %static = transform.merge_handles deduplicate %static_allocs, %always_static : !op
    %static_values = transform.get_result %static[0] : (!op) -> !value
    %static_types = transform.get_type %static_values : (!value) -> !transform.type

    %all = transform.foreach %returns : !op -> !op {
    ^bb0(%return: !op):
      %function = transform.get_parent_op %return : (!op) -> !op
      // Without branches, a value that no op defines is an argument of the function.
      %branches = transform.structured.match ops{["cf.br", "cf.cond_br", "cf.switch", "llvm.br", "llvm.cond_br", "llvm.switch"]} in %function : (!op) -> !op
      %steps = transform.structured.match ops{["affine.apply", "affine.max", "affine.min", "arith.addi", "arith.ceildivsi", "arith.ceildivui", "arith.cmpi", "arith.constant", "arith.divsi", "arith.divui", "arith.floordivsi", "arith.index_cast", "arith.maxsi", "arith.maxui", "arith.minsi", "arith.minui", "arith.muli", "arith.select", "arith.subi", "memref.alloc", "memref.cast", "memref.collapse_shape", "memref.dim", "memref.expand_shape", "memref.get_global", "memref.subview"]} in %function : (!op) -> !op
      %results = transform.include @pydps_operands failures(propagate) (%return) : (!op) -> !value
      %doubts = transform.foreach %results : !value -> !op {
      ^bb0(%values_0: !value):
        %type = transform.get_type %values_0 : (!value) -> !transform.type
        %shaped = transform.include @pydps_if_shaped failures(propagate) (%values_0, %return) : (!value, !op) -> !op
        %dynamic = transform.include @pydps_if_other_type failures(propagate) (%type, %static_types, %shaped) : (!transform.type, !transform.type, !op) -> !op
        %doubt = transform.foreach %dynamic : !op -> !op {
        ^bb0(%same_return: !op):
          %ops_0 = transform.include @pydps_producers failures(propagate) (%values_0, %return) : (!value, !op) -> !op
          %values_1 = transform.include @pydps_operands failures(propagate) (%ops_0) : (!op) -> !value
          %ops_1 = transform.include @pydps_producers failures(propagate) (%values_1, %return) : (!value, !op) -> !op
          %values_2 = transform.include @pydps_operands failures(propagate) (%ops_1) : (!op) -> !value
          %ops_2 = transform.include @pydps_producers failures(propagate) (%values_2, %return) : (!value, !op) -> !op
          %values_3 = transform.include @pydps_operands failures(propagate) (%ops_2) : (!op) -> !value
          %ops_3 = transform.include @pydps_producers failures(propagate) (%values_3, %return) : (!value, !op) -> !op
          %values_4 = transform.include @pydps_operands failures(propagate) (%ops_3) : (!op) -> !value
          %ops_4 = transform.include @pydps_producers failures(propagate) (%values_4, %return) : (!value, !op) -> !op
          %values_5 = transform.include @pydps_operands failures(propagate) (%ops_4) : (!op) -> !value
          %ops_5 = transform.include @pydps_producers failures(propagate) (%values_5, %return) : (!value, !op) -> !op
          %values_6 = transform.include @pydps_operands failures(propagate) (%ops_5) : (!op) -> !value
          %ops_6 = transform.include @pydps_producers failures(propagate) (%values_6, %return) : (!value, !op) -> !op
          %values_7 = transform.include @pydps_operands failures(propagate) (%ops_6) : (!op) -> !value
          %ops_7 = transform.include @pydps_producers failures(propagate) (%values_7, %return) : (!value, !op) -> !op
          %values_8 = transform.include @pydps_operands failures(propagate) (%ops_7) : (!op) -> !value
          %ops_8 = transform.include @pydps_producers failures(propagate) (%values_8, %return) : (!value, !op) -> !op
          %values_9 = transform.include @pydps_operands failures(propagate) (%ops_8) : (!op) -> !value
          %ops_9 = transform.include @pydps_producers failures(propagate) (%values_9, %return) : (!value, !op) -> !op
          %values_10 = transform.include @pydps_operands failures(propagate) (%ops_9) : (!op) -> !value
          %too_deep = transform.include @pydps_producers failures(propagate) (%values_10, %return) : (!value, !op) -> !op
          %trail = transform.merge_handles deduplicate %ops_0, %ops_1, %ops_2, %ops_3, %ops_4, %ops_5, %ops_6, %ops_7, %ops_8, %ops_9 : !op
          %opaque = transform.include @pydps_except failures(propagate) (%trail, %steps) : (!op, !op) -> !op
          %obstacles = transform.merge_handles deduplicate %branches, %opaque, %too_deep : !op
          %kept = transform.include @pydps_if_any failures(propagate) (%obstacles, %return) : (!op, !op) -> !op
          transform.yield %kept : !op
        }
        transform.yield %doubt : !op
      }
      transform.yield %doubts : !op
    }
    %set = transform.merge_handles deduplicate %all : !op
    transform.yield %set : !op
  }

  // Frees what the module allocates, unless the module sees to that itself.
  transform.named_sequence @free_buffers(%input: !op {transform.consumed}) -> !op {
    %module = transform.apply_registered_pass "convert-bufferization-to-memref" to %input : (!op) -> !op
    %allocs = transform.structured.match ops{["memref.alloc"]} in %module : (!op) -> !op
    %manual = transform.include @pydps_manual_memory failures(propagate) (%module) : (!op) -> !op
    %unowned = transform.include @pydps_if_none failures(propagate) (%manual, %allocs) : (!op, !op) -> !op
    %leaking = transform.include @pydps_if_any failures(propagate) (%unowned, %module) : (!op, !op) -> !op
    %sound = transform.include @pydps_if_none failures(propagate) (%unowned, %module) : (!op, !op) -> !op
    // The pipeline rebuilds such an op, and then looks up the old results among a block's live values.
    %functions = transform.structured.match ops{["func.func"]} in %module : (!op) -> !op
    %searched = transform.include @pydps_if_any failures(propagate) (%unowned, %functions) : (!op, !op) -> !op
    %fragile = transform.foreach %searched : !op -> !op {
    ^bb0(%function: !op):
      %branches = transform.structured.match ops{["cf.br", "cf.cond_br", "cf.switch", "llvm.br", "llvm.cond_br", "llvm.switch"]} in %function : (!op) -> !op
      %regions = transform.structured.match ops{["affine.for", "affine.if", "affine.parallel", "memref.alloca_scope", "scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.parallel", "scf.while"]} in %function : (!op) -> !op
      %mixed = transform.include @pydps_if_any failures(propagate) (%branches, %regions) : (!op, !op) -> !op
      %giving = transform.include @pydps_giving failures(propagate) (%mixed) : (!op) -> !op
      transform.yield %giving : !op
    }
    transform.debug.emit_remark_at %fragile, "pydps script refuses this: MLIR's deallocation goes wrong on a region with results in a function with branches" : !op
    transform.match.operation_empty %fragile : !op loc("refused by pydps script; use pydps-opt")
    %freed = transform.apply_registered_pass "buffer-deallocation-pipeline" to %leaking : (!op) -> !op
    %result = transform.merge_handles deduplicate %freed, %sound : !op
    transform.yield %result : !op
  }

  // The ops that may free a buffer, keep it or hand it on, where MLIR's deallocation would not see it.
  transform.named_sequence @pydps_manual_memory(%module: !op {transform.readonly}) -> !op {
    %direct = transform.structured.match ops{["bufferization.dealloc", "builtin.unrealized_conversion_cast", "func.call_indirect", "memref.dealloc", "memref.extract_aligned_pointer_as_index", "memref.realloc", "ptr.to_ptr"]} in %module : (!op) -> !op
    %stores = transform.structured.match ops{["affine.store", "memref.store"]} in %module : (!op) -> !op
    %captures = transform.include @pydps_storing_shaped failures(propagate) (%stores) : (!op) -> !op
    %calls = transform.structured.match ops{["func.call"]} in %module : (!op) -> !op
    %giving = transform.include @pydps_giving_shaped failures(propagate) (%calls) : (!op) -> !op

    // A script cannot look up a callee, so with one declaration any call may be external.
    %functions = transform.structured.match ops{["func.func"]} in %module : (!op) -> !op
    %returns = transform.structured.match ops{["func.return"]} in %module : (!op) -> !op
    %defined = transform.get_parent_op %returns : (!op) -> !op
    %declared = transform.include @pydps_except failures(propagate) (%functions, %defined) : (!op, !op) -> !op
    %taking = transform.include @pydps_taking_shaped failures(propagate) (%calls) : (!op) -> !op
    %external = transform.include @pydps_if_any failures(propagate) (%declared, %taking) : (!op, !op) -> !op
    %all = transform.merge_handles deduplicate %direct, %captures, %giving, %external : !op
    transform.yield %all : !op
  }

  // Applies the PDLL patterns to the ops that are marked for them, and trusts the marks.
  transform.named_sequence @apply_marked(%module: !transform.any_op {transform.readonly}) {
    transform.with_pdl_patterns %module : !transform.any_op {
    ^bb0(%scope: !transform.any_op):
      pdl.pattern @EraseDead : benefit(0) {
        %0 = operands
        %1 = attribute = unit
        %2 = types
        %3 = operation(%0 : !pdl.range<value>)  {"pydps.dead" = %1} -> (%2 : !pdl.range<type>)
        rewrite %3 {
          erase %3
        }
      }
      pdl.pattern @AllocToArg_memref_alloc : benefit(0) {
        %0 = type
        %1 = operands
        %2 = operation "memref.alloc"(%1 : !pdl.range<value>)  -> (%0 : !pdl.type)
        %3 = result 0 of %2
        %4 = operand : %0
        %5 = attribute = unit
        %6 = types
        %7 = operation "memref.copy"(%3, %4 : !pdl.value, !pdl.value)  {"pydps.to_arg" = %5} -> (%6 : !pdl.range<type>)
        rewrite %7 {
          erase %7
          replace %2 with(%4 : !pdl.value)
        }
      }
      pdl.pattern @AllocToArg_memref_alloca : benefit(0) {
        %0 = type
        %1 = operands
        %2 = operation "memref.alloca"(%1 : !pdl.range<value>)  -> (%0 : !pdl.type)
        %3 = result 0 of %2
        %4 = operand : %0
        %5 = attribute = unit
        %6 = types
        %7 = operation "memref.copy"(%3, %4 : !pdl.value, !pdl.value)  {"pydps.to_arg" = %5} -> (%6 : !pdl.range<type>)
        rewrite %7 {
          erase %7
          replace %2 with(%4 : !pdl.value)
        }
      }
      pdl.pattern @ComputeInTarget_memref_alloc_memref_copy : benefit(0) {
        %0 = type
        %1 = operands
        %2 = operation "memref.alloc"(%1 : !pdl.range<value>)  -> (%0 : !pdl.type)
        %3 = result 0 of %2
        %4 = operand : %0
        %5 = attribute = unit
        %6 = types
        %7 = operation "memref.copy"(%3, %4 : !pdl.value, !pdl.value)  {"pydps.to_target" = %5} -> (%6 : !pdl.range<type>)
        rewrite %7 {
          erase %7
          replace %2 with(%4 : !pdl.value)
        }
      }
      pdl.pattern @ComputeInTarget_memref_alloc_linalg_copy : benefit(0) {
        %0 = type
        %1 = operands
        %2 = operation "memref.alloc"(%1 : !pdl.range<value>)  -> (%0 : !pdl.type)
        %3 = result 0 of %2
        %4 = operand : %0
        %5 = attribute = unit
        %6 = types
        %7 = operation "linalg.copy"(%3, %4 : !pdl.value, !pdl.value)  {"pydps.to_target" = %5} -> (%6 : !pdl.range<type>)
        rewrite %7 {
          erase %7
          replace %2 with(%4 : !pdl.value)
        }
      }
      pdl.pattern @ComputeInTarget_memref_alloca_memref_copy : benefit(0) {
        %0 = type
        %1 = operands
        %2 = operation "memref.alloca"(%1 : !pdl.range<value>)  -> (%0 : !pdl.type)
        %3 = result 0 of %2
        %4 = operand : %0
        %5 = attribute = unit
        %6 = types
        %7 = operation "memref.copy"(%3, %4 : !pdl.value, !pdl.value)  {"pydps.to_target" = %5} -> (%6 : !pdl.range<type>)
        rewrite %7 {
          erase %7
          replace %2 with(%4 : !pdl.value)
        }
      }
      pdl.pattern @ComputeInTarget_memref_alloca_linalg_copy : benefit(0) {
        %0 = type
        %1 = operands
        %2 = operation "memref.alloca"(%1 : !pdl.range<value>)  -> (%0 : !pdl.type)
        %3 = result 0 of %2
        %4 = operand : %0
        %5 = attribute = unit
        %6 = types
        %7 = operation "linalg.copy"(%3, %4 : !pdl.value, !pdl.value)  {"pydps.to_target" = %5} -> (%6 : !pdl.range<type>)
        rewrite %7 {
          erase %7
          replace %2 with(%4 : !pdl.value)
        }
      }
      pdl.pattern @Place_memref_alloc_memref_copy : benefit(0) {
        %0 = type
        %1 = operands
        %2 = operation "memref.alloc"(%1 : !pdl.range<value>)  -> (%0 : !pdl.type)
        %3 = operand : %0
        %4 = result 0 of %2
        %5 = attribute = unit
        %6 = types
        %7 = operation "memref.copy"(%3, %4 : !pdl.value, !pdl.value)  {"pydps.place" = %5} -> (%6 : !pdl.range<type>)
        rewrite %7 {
          erase %7
          replace %2 with(%3 : !pdl.value)
        }
      }
      pdl.pattern @Place_memref_alloc_linalg_copy : benefit(0) {
        %0 = type
        %1 = operands
        %2 = operation "memref.alloc"(%1 : !pdl.range<value>)  -> (%0 : !pdl.type)
        %3 = operand : %0
        %4 = result 0 of %2
        %5 = attribute = unit
        %6 = types
        %7 = operation "linalg.copy"(%3, %4 : !pdl.value, !pdl.value)  {"pydps.place" = %5} -> (%6 : !pdl.range<type>)
        rewrite %7 {
          erase %7
          replace %2 with(%3 : !pdl.value)
        }
      }
      pdl.pattern @Place_memref_alloca_memref_copy : benefit(0) {
        %0 = type
        %1 = operands
        %2 = operation "memref.alloca"(%1 : !pdl.range<value>)  -> (%0 : !pdl.type)
        %3 = operand : %0
        %4 = result 0 of %2
        %5 = attribute = unit
        %6 = types
        %7 = operation "memref.copy"(%3, %4 : !pdl.value, !pdl.value)  {"pydps.place" = %5} -> (%6 : !pdl.range<type>)
        rewrite %7 {
          erase %7
          replace %2 with(%3 : !pdl.value)
        }
      }
      pdl.pattern @Place_memref_alloca_linalg_copy : benefit(0) {
        %0 = type
        %1 = operands
        %2 = operation "memref.alloca"(%1 : !pdl.range<value>)  -> (%0 : !pdl.type)
        %3 = operand : %0
        %4 = result 0 of %2
        %5 = attribute = unit
        %6 = types
        %7 = operation "linalg.copy"(%3, %4 : !pdl.value, !pdl.value)  {"pydps.place" = %5} -> (%6 : !pdl.range<type>)
        rewrite %7 {
          erase %7
          replace %2 with(%3 : !pdl.value)
        }
      }
      pdl.pattern @EraseUnused_memref_alloc : benefit(0) {
        %0 = operands
        %1 = attribute = unit
        %2 = types
        %3 = operation "memref.alloc"(%0 : !pdl.range<value>)  {"pydps.unused" = %1} -> (%2 : !pdl.range<type>)
        rewrite %3 {
          erase %3
        }
      }
      pdl.pattern @EraseUnused_memref_alloca : benefit(0) {
        %0 = operands
        %1 = attribute = unit
        %2 = types
        %3 = operation "memref.alloca"(%0 : !pdl.range<value>)  {"pydps.unused" = %1} -> (%2 : !pdl.range<type>)
        rewrite %3 {
          erase %3
        }
      }
      pdl.pattern @EraseUnused_builtin_unrealized_conversion_cast : benefit(0) {
        %0 = operands
        %1 = attribute = unit
        %2 = types
        %3 = operation "builtin.unrealized_conversion_cast"(%0 : !pdl.range<value>)  {"pydps.unused" = %1} -> (%2 : !pdl.range<type>)
        rewrite %3 {
          erase %3
        }
      }
      // pdl_match runs the pattern's rewrite too, so the handles that it returns dangle.
      transform.sequence %scope : !transform.any_op failures(propagate) {
      ^bb0(%root: !transform.any_op):
        %erased_1 = transform.pdl_match @EraseDead in %root : (!transform.any_op) -> !transform.any_op
        %erased_2 = transform.pdl_match @AllocToArg_memref_alloc in %root : (!transform.any_op) -> !transform.any_op
        %erased_3 = transform.pdl_match @AllocToArg_memref_alloca in %root : (!transform.any_op) -> !transform.any_op
        %erased_4 = transform.pdl_match @ComputeInTarget_memref_alloc_memref_copy in %root : (!transform.any_op) -> !transform.any_op
        %erased_5 = transform.pdl_match @ComputeInTarget_memref_alloc_linalg_copy in %root : (!transform.any_op) -> !transform.any_op
        %erased_6 = transform.pdl_match @ComputeInTarget_memref_alloca_memref_copy in %root : (!transform.any_op) -> !transform.any_op
        %erased_7 = transform.pdl_match @ComputeInTarget_memref_alloca_linalg_copy in %root : (!transform.any_op) -> !transform.any_op
        %erased_8 = transform.pdl_match @Place_memref_alloc_memref_copy in %root : (!transform.any_op) -> !transform.any_op
        %erased_9 = transform.pdl_match @Place_memref_alloc_linalg_copy in %root : (!transform.any_op) -> !transform.any_op
        %erased_10 = transform.pdl_match @Place_memref_alloca_memref_copy in %root : (!transform.any_op) -> !transform.any_op
        %erased_11 = transform.pdl_match @Place_memref_alloca_linalg_copy in %root : (!transform.any_op) -> !transform.any_op
        %erased_12 = transform.pdl_match @EraseUnused_memref_alloc in %root : (!transform.any_op) -> !transform.any_op
        %erased_13 = transform.pdl_match @EraseUnused_memref_alloca in %root : (!transform.any_op) -> !transform.any_op
        %erased_14 = transform.pdl_match @EraseUnused_builtin_unrealized_conversion_cast in %root : (!transform.any_op) -> !transform.any_op
      }
    }
    transform.yield
  }

  // The transform dialect has no conditionals. A handle that is either an op or empty serves as one,
  // since a transform does nothing on an empty handle.
  transform.named_sequence @pydps_if_eq(%a: !count {transform.readonly}, %b: !count {transform.readonly}, %then: !op {transform.readonly}) -> !op {
    %kept = transform.sequence %then : !op -> !op failures(suppress) {
    ^bb0(%outer: !op):
      %passed = transform.sequence %outer : !op -> !op failures(propagate) {
      ^bb0(%inner: !op):
        transform.match.param.cmpi eq %a, %b : !count
        transform.yield %inner : !op
      }
      transform.yield %passed : !op
    }
    transform.yield %kept : !op
  }

  transform.named_sequence @pydps_if_ne(%a: !count {transform.readonly}, %b: !count {transform.readonly}, %then: !op {transform.readonly}) -> !op {
    %kept = transform.sequence %then : !op -> !op failures(suppress) {
    ^bb0(%outer: !op):
      %passed = transform.sequence %outer : !op -> !op failures(propagate) {
      ^bb0(%inner: !op):
        transform.match.param.cmpi ne %a, %b : !count
        transform.yield %inner : !op
      }
      transform.yield %passed : !op
    }
    transform.yield %kept : !op
  }

  // %then if there is none of %ops.
  transform.named_sequence @pydps_if_none(%ops: !op {transform.readonly}, %then: !op {transform.readonly}) -> !op {
    %zero = transform.param.constant 0 : i64 -> !count
    %count = transform.num_associations %ops : (!op) -> !count
    %kept = transform.include @pydps_if_eq failures(propagate) (%count, %zero, %then) : (!count, !count, !op) -> !op
    transform.yield %kept : !op
  }

  // %then if there are any of %ops.
  transform.named_sequence @pydps_if_any(%ops: !op {transform.readonly}, %then: !op {transform.readonly}) -> !op {
    %zero = transform.param.constant 0 : i64 -> !count
    %count = transform.num_associations %ops : (!op) -> !count
    %kept = transform.include @pydps_if_ne failures(propagate) (%count, %zero, %then) : (!count, !count, !op) -> !op
    transform.yield %kept : !op
  }

  // Those of %ops that are not among %others.
  transform.named_sequence @pydps_except(%ops: !op {transform.readonly}, %others: !op {transform.readonly}) -> !op {
    %set = transform.merge_handles deduplicate %others : !op
    %size = transform.num_associations %set : (!op) -> !count
    %rest = transform.foreach %ops : !op -> !op {
    ^bb0(%op: !op):
      %grown = transform.merge_handles deduplicate %set, %op : !op
      %grown_size = transform.num_associations %grown : (!op) -> !count
      %new = transform.include @pydps_if_ne failures(propagate) (%size, %grown_size, %op) : (!count, !count, !op) -> !op
      transform.yield %new : !op
    }
    transform.yield %rest : !op
  }

  // get_operand fails an assertion on an op without operands, which any type filter matches.
  transform.named_sequence @pydps_operands(%ops: !op {transform.readonly}) -> !value {
    %all = transform.foreach %ops : !op -> !value {
    ^bb0(%op: !op):
      %bare = transform.structured.match filter_operand_types = [none] in %op : (!op) -> !op
      %taking = transform.include @pydps_except failures(propagate) (%op, %bare) : (!op, !op) -> !op
      %values = transform.get_operand %taking[all] : (!op) -> !value
      transform.yield %values : !value
    }
    transform.yield %all : !value
  }

  // So does get_result on an op without results.
  transform.named_sequence @pydps_results(%ops: !op {transform.readonly}) -> !value {
    %giving = transform.include @pydps_giving failures(propagate) (%ops) : (!op) -> !op
    %values = transform.get_result %giving[all] : (!op) -> !value
    transform.yield %values : !value
  }

  // Those of %ops that have a result, which only PDL can tell.
  transform.named_sequence @pydps_giving(%ops: !op {transform.readonly}) -> !op {
    %giving = transform.foreach %ops : !op -> !op {
    ^bb0(%op: !op):
      %kept = transform.sequence %op : !op -> !op failures(suppress) {
      ^bb0(%outer: !op):
        %passed = transform.sequence %outer : !op -> !op failures(propagate) {
        ^bb0(%inner: !op):
          transform.with_pdl_patterns %inner : !op {
          ^bb0(%scope: !op):
            pdl.pattern @NoResults : benefit(1) {
              %operands = pdl.operands
              %root = pdl.operation(%operands : !pdl.range<value>)
              pdl.rewrite %root with "transform.dialect"
            }
            transform.sequence %scope : !op failures(propagate) {
            ^bb0(%candidate: !op):
              %bare = transform.pdl_match @NoResults in %candidate : (!op) -> !op
              // The match also looks inside the op.
              %with_self = transform.merge_handles deduplicate %bare, %candidate : !op
              %count = transform.num_associations %bare : (!op) -> !count
              %count_with_self = transform.num_associations %with_self : (!op) -> !count
              transform.match.param.cmpi ne %count, %count_with_self : !count
            }
          }
          transform.yield %inner : !op
        }
        transform.yield %passed : !op
      }
      transform.yield %kept : !op
    }
    transform.yield %giving : !op
  }

  // The ops that define %values. Block arguments have none.
  transform.named_sequence @pydps_producers(%values: !value {transform.readonly}, %anchor: !op {transform.readonly}) -> !op {
    %all = transform.foreach %values : !value -> !op {
    ^bb0(%value: !value):
      %found = transform.sequence %anchor : !op -> !op failures(suppress) {
      ^bb0(%unused: !op):
        %op = transform.get_defining_op %value : (!value) -> !op
        transform.yield %op : !op
      }
      transform.yield %found : !op
    }
    %set = transform.merge_handles deduplicate %all : !op
    transform.yield %set : !op
  }

  // The users of the first results of %ops.
  transform.named_sequence @pydps_users(%ops: !op {transform.readonly}) -> !op {
    %all = transform.foreach %ops : !op -> !op {
    ^bb0(%op: !op):
      %users = transform.get_consumers_of_result %op[0] : (!op) -> !op
      transform.yield %users : !op
    }
    %set = transform.merge_handles deduplicate %all : !op
    transform.yield %set : !op
  }

  // %then if one of %types is not among %known.
  transform.named_sequence @pydps_if_other_type(%types: !transform.type {transform.readonly}, %known: !transform.type {transform.readonly}, %then: !op {transform.readonly}) -> !op {
    %set = transform.merge_handles deduplicate %known : !transform.type
    %grown = transform.merge_handles deduplicate %known, %types : !transform.type
    %size = transform.num_associations %set : (!transform.type) -> !count
    %grown_size = transform.num_associations %grown : (!transform.type) -> !count
    %kept = transform.include @pydps_if_ne failures(propagate) (%size, %grown_size, %then) : (!count, !count, !op) -> !op
    transform.yield %kept : !op
  }

  // %then if one of %values is a tensor, a memref or a vector, and so differs from its element type.
  transform.named_sequence @pydps_if_shaped(%values: !value {transform.readonly}, %then: !op {transform.readonly}) -> !op {
    %types = transform.get_type %values : (!value) -> !transform.type
    %elements = transform.get_type elemental %values : (!value) -> !transform.type
    %kept = transform.include @pydps_if_other_type failures(propagate) (%types, %elements, %then) : (!transform.type, !transform.type, !op) -> !op
    transform.yield %kept : !op
  }

  // Those of %ops with an operand that is a tensor, a memref or a vector.
  transform.named_sequence @pydps_taking_shaped(%ops: !op {transform.readonly}) -> !op {
    %all = transform.foreach %ops : !op -> !op {
    ^bb0(%op: !op):
      %values = transform.include @pydps_operands failures(propagate) (%op) : (!op) -> !value
      %kept = transform.include @pydps_if_shaped failures(propagate) (%values, %op) : (!value, !op) -> !op
      transform.yield %kept : !op
    }
    transform.yield %all : !op
  }

  // Those of %ops with a first operand that is a tensor, a memref or a vector.
  transform.named_sequence @pydps_storing_shaped(%ops: !op {transform.readonly}) -> !op {
    %all = transform.foreach %ops : !op -> !op {
    ^bb0(%op: !op):
      %values = transform.get_operand %op[0] : (!op) -> !value
      %kept = transform.include @pydps_if_shaped failures(propagate) (%values, %op) : (!value, !op) -> !op
      transform.yield %kept : !op
    }
    transform.yield %all : !op
  }

  // Those of %ops with a result that is a tensor, a memref or a vector.
  transform.named_sequence @pydps_giving_shaped(%ops: !op {transform.readonly}) -> !op {
    %all = transform.foreach %ops : !op -> !op {
    ^bb0(%op: !op):
      %values = transform.include @pydps_results failures(propagate) (%op) : (!op) -> !value
      %kept = transform.include @pydps_if_shaped failures(propagate) (%values, %op) : (!value, !op) -> !op
      transform.yield %kept : !op
    }
    transform.yield %all : !op
  }
}
