"""Gives each chain its own `tensor.empty` and `linalg.fill`, where CSE left one for many.

A shared fill would bufferize to a copy for each op that accumulates into it. No script can do
this: PDL cannot build a fill or change one operand of its user, and the transform dialect repeats
a producer only by tiling its user.
"""

from mlir import ir

from pydps._analysis.ops.chains import is_destination
from pydps._analysis.ops.tensor_values import ancestor_in, data_uses, is_empty_tensor
from pydps._mlir.ops import nested_ops
from pydps._passes.edits.marker import erase_unused, is_pure


def unshare_starts(function: ir.Operation) -> None:
    ops = [op for op in nested_ops(function) if op.name in ("linalg.fill", "tensor.empty")]
    fills = [op for op in ops if op.name == "linalg.fill" and is_empty_tensor(op.operands[1])]
    # Fills first, since their clones share the empty tensor.
    for starts in (fills, [op for op in ops if op.name == "tensor.empty"]):
        erase_unused([op.result for op in starts if _clone_for_writers(op)], is_start_or_pure)


def is_start_or_pure(op: ir.Operation) -> bool:
    """Whether `op`, on tensors, can go once its result is unused."""
    return op.name in ("linalg.fill", "tensor.dim", "tensor.empty") or is_pure(op)


def _clone_for_writers(op: ir.Operation) -> bool:
    users = data_uses(op.result)
    writers = [(user, index) for user, index in users if is_destination(user, index)]
    if len(users) < 2 or not writers:
        return False
    # A use list has no order that the text shows, so the clones of one user go by operand.
    for user, index in sorted(writers, key=lambda use: use[1]):
        # Not into a loop, where the clone would run in every iteration.
        before = ancestor_in(op.block, user) or op
        clone = op.clone(ip=ir.InsertionPoint(before)).operation
        clone.location = ir.Location.fused([user.location, op.location])
        user.operands[index] = clone.result
    return True
