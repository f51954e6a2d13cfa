"""Finds the tensors that a strided slice may come to read while a script runs.

`fuse_into_containing_op` replaces every slice of a producer, and ignores its strides.
"""

from mlir import ir

from pydps._graphs import post_order
from pydps._mlir.ops import nested_ops, static_window
from pydps._passes.schedule.exact_ops import exposed_by_folding


def read_with_strides(function: ir.Operation) -> set[ir.Value]:
    slices = (op for op in nested_ops(function) if op.name == "tensor.extract_slice")
    sources = [op.operands[0] for op in slices if any(n != 1 for n in static_window(op)[2])]
    return set(post_order(sources, exposed_by_folding))
