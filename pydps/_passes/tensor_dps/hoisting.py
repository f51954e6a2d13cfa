"""Moves the ops that prepare a destination above the op that is to write a slice of it."""

from mlir import ir

from pydps._analysis.ops.tensor_values import RESHAPE_OPS, data_uses
from pydps._mlir.ops import defining_op

_PURE_SCALAR_OPS = ("affine.apply", "arith.addi", "arith.constant", "arith.muli", "arith.subi")
_WRITERS = ("linalg.fill", "tensor.insert_slice")
_MOST_OPS = 32


def is_late(value: ir.Value, point: ir.Operation) -> bool:
    """Whether `value`, which an op in the block of `point` uses, is not yet defined there."""
    op = defining_op(value)
    return op is not None and op.block == point.block and not op.is_before_in_block(point)


def make_available(values: list[ir.Value], point: ir.Operation, slices: set[ir.Value]) -> bool:
    """Have `values` defined before `point`, or change nothing and say no.

    `slices` are the extracted slices that are inserted again where they came from.
    """
    moving: list[ir.Operation] = []
    pending = list(values)
    while pending:
        value = pending.pop()
        if not is_late(value, point) or (op := value.owner.operation) in moving:
            continue
        if op == point or len(moving) == _MOST_OPS or not _is_movable(op, slices):
            return False
        moving.append(op)
        pending += op.operands
    while moving:
        first = next(op for op in moving if not any(o.is_before_in_block(op) for o in moving))
        first.move_before(point)
        moving.remove(first)
    return True


def _is_movable(op: ir.Operation, slices: set[ir.Value]) -> bool:
    if op.name in _WRITERS:
        # Above a reader of its destination, the write would need a buffer of its own.
        users = [user for user, _ in data_uses(op.operands[1])]
        return all(user == op or not slices.isdisjoint(user.results) for user in users)
    if op.name == "tensor.extract_slice":
        return op.result in slices
    return op.name in (*_PURE_SCALAR_OPS, "tensor.dim", *RESHAPE_OPS)
