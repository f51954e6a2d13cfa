"""Finds the tensors that a strided slice may come to read while a script runs.

`fuse_into_containing_op` replaces every slice of a producer, and ignores its strides.
"""

from mlir import ir

from pydps._analysis.ops.chains import is_structured
from pydps._graphs import post_order
from pydps._mlir.ops import body, defining_op, is_tensor, nested_ops, static_window


def read_with_strides(function: ir.Operation) -> set[ir.Value]:
    slices = (op for op in nested_ops(function) if op.name == "tensor.extract_slice")
    sources = [op.operands[0] for op in slices if any(n != 1 for n in static_window(op)[2])]
    return set(post_order(sources, _exposed_by_folding))


def _exposed_by_folding(tensor: ir.Value) -> list[ir.Value]:
    """Slices merge, and ops that only move elements may fold. A linalg op that computes stays."""
    op = defining_op(tensor)
    if op is None or (is_structured(op) and len(body(op).operations) > 1):
        return []
    return [each for each in op.operands if is_tensor(each.type)]
