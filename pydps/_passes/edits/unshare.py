"""Gives each chain its own `tensor.empty` and its own fill, where CSE left one for many.

A shared fill would bufferize to a copy for each op that accumulates into it. No script can do
this: PDL cannot build a fill or change one operand of its user, and the transform dialect repeats
a producer only by tiling its user.
"""

from mlir import ir

from pydps._analysis.ops.chains import destination_index, is_destination
from pydps._analysis.ops.effects import only_computes
from pydps._analysis.ops.tensor_values import ancestor_in, data_uses, is_empty_tensor
from pydps._mlir.ops import address_of, block_of, is_tensor, nested_ops
from pydps._passes.edits.marker import erase_unused, is_pure

_SPREADING = {
    "arith.constant", "ub.poison", "vector.broadcast", "vector.constant_mask", "vector.create_mask",
    "vector.shape_cast",
}  # fmt: skip
_WRITING = {
    "linalg.fill", "scf.for", "scf.forall", "scf.forall.in_parallel", "scf.if", "tensor.cast",
    "tensor.extract_slice", "tensor.insert", "tensor.insert_slice", "tensor.parallel_insert_slice",
    "vector.transfer_write",
}  # fmt: skip
_FILLING = ("linalg.fill", "scf.for", "scf.forall", "vector.transfer_write")


def unshare_starts(function: ir.Operation) -> None:
    ops = [op for op in nested_ops(function) if op.name in (*_FILLING, "tensor.empty")]
    # A loop is repeated as a whole, so what is inside it must stay as it is for now.
    fills = list(filter(_is_fill, ops))
    inside = {address_of(op) for fill in fills if len(fill.regions) for op in nested_ops(fill)[1:]}
    ops = [op for op in ops if address_of(op) not in inside]
    fills = [op for op in fills if address_of(op) not in inside]
    # Fills first, since their clones share the empty tensor.
    for starts in (fills, [op for op in ops if op.name == "tensor.empty"]):
        unshared = [op.result for op in starts if _clone_for_writers(op)]
        erase_unused(unshared, lambda op: is_start_or_pure(op) or _is_fill(op))


def is_start_or_pure(op: ir.Operation) -> bool:
    """Whether `op`, on tensors, can go once its result is unused."""
    return op.name in ("linalg.fill", "tensor.dim", "tensor.empty") or is_pure(op)


def _is_fill(op: ir.Operation) -> bool:
    """Whether `op` writes only scalars into an empty tensor: a fill, also tiled or vectorized."""
    if op.name not in _FILLING or len(op.results) != 1 or not is_tensor(op.result.type):
        return False
    index = destination_index(op, 0)
    if index is None or not is_empty_tensor(op.operands[index]):
        return False
    return op.name == "linalg.fill" or all(
        _is_part_of_a_fill(part)
        and all(_is_empty_or_inside(op, each) for each in part.operands if is_tensor(each.type))
        for part in nested_ops(op)
    )


def _is_part_of_a_fill(op: ir.Operation) -> bool:
    """It may work out where to write, but not what: that could be costly to repeat."""
    if op.name in _SPREADING:
        return True
    types = [result.type for result in op.results]
    if op.name in _WRITING:
        return all(map(is_tensor, types))
    return only_computes(op) and all(str(each) in ("index", "i1") for each in types)


def _is_empty_or_inside(op: ir.Operation, tensor: ir.Value) -> bool:
    holder = ancestor_in(op.block, block_of(tensor).owner.operation)
    return is_empty_tensor(tensor) or (holder is not None and holder == op)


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
