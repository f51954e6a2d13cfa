"""Updates the buffer behind a `to_tensor` that is `restrict writable`, as its author expects."""

from collections.abc import Iterator

from mlir import ir

from pydps._check.tensor_ops import buffer_of, copy_of, is_tensor, store_in
from pydps._mlir.building import after

_MATERIALIZE = "bufferization.materialize_in_destination"
_VIEWS = ("tensor.cast", "tensor.collapse_shape", "tensor.expand_shape", "tensor.extract_slice")
_INTO_SECOND = (
    _MATERIALIZE, "linalg.pack", "linalg.unpack", "tensor.insert", "tensor.insert_slice",
    "vector.transfer_write",
)  # fmt: skip
_INTO_LAST = ("affine.for", "linalg.", "scf.for")


def is_lent(op: ir.Operation) -> bool:
    is_marked = all(name in op.attributes for name in ("restrict", "writable"))
    return is_marked and op.name == "bufferization.to_tensor"


def update_lent_buffer(lender: ir.Operation) -> None:
    """Store in the buffer what is materialized in it, and the last of a chain of updates."""
    lent, last = lender.result, lender.result
    while (update := next(_last_uses_as_destination(last), None)) is not None:
        last = update
    updates = dict(_materializations(lent, []))
    if last != lent:
        updates.setdefault(last, [])
    readers = [use for use in _uses(lent) if use[0].name != "bufferization.to_buffer"]
    if updates and readers:
        first = min((_in_block(user, lender.block) for user, _ in readers), key=_position)
        snapshot = copy_of(lent, ir.InsertionPoint(first))
        for user, number in readers:
            user.operands[number] = snapshot
    for update, views in updates.items():
        where, part = after(update.owner.operation), lent
        for view in views:
            clone = view.clone(where)
            clone.operands[0], part = part, clone.result
        store_in(buffer_of(part, where), update, where)


def _materializations(
    tensor: ir.Value, views: list[ir.Operation]
) -> Iterator[tuple[ir.Value, list[ir.Operation]]]:
    """The materializations into a lent tensor, each with the views that lead to its destination."""
    pending = [(tensor, views)]
    while pending:
        tensor, views = pending.pop()
        for user, number in _uses(tensor):
            if user.name in _VIEWS:
                pending.append((user.result, [*views, user]))
            elif (update := _update_by(user, number)) is not None:
                pending.append((update, views))
                if user.name == _MATERIALIZE:
                    yield update, views


def _last_uses_as_destination(tensor: ir.Value) -> Iterator[ir.Value]:
    block = tensor.owner.operation.block
    uses = [use for use in _uses(tensor) if use[0].name != "tensor.dim"]
    for user, number in uses:
        update = _update_by(user, number)
        if update is not None and user.block == block:
            others = (other for other, _ in uses if other != user)
            if all(_position(_in_block(other, block)) < _position(user) for other in others):
                yield update


def _update_by(op: ir.Operation, operand: int) -> ir.Value | None:
    """The result for which that operand is the destination."""
    if op.name in _INTO_SECOND:
        number = operand - 1
    elif op.name.startswith(_INTO_LAST):
        number = operand - len(op.operands) + len(op.results)
    else:
        return None
    is_result = 0 <= number < len(op.results) and is_tensor(op.results[number])
    return op.results[number] if is_result else None


def _uses(value: ir.Value) -> list[tuple[ir.Operation, int]]:
    return [(use.owner.operation, use.operand_number) for use in value.uses]


def _in_block(op: ir.Operation, block: ir.Block) -> ir.Operation:
    """The op of `block` that holds `op`, or else the terminator, which leads to it."""
    while op.block != block and op.name != "func.func":
        op = op.parent.operation
    return op if op.block == block else block.operations[len(block.operations) - 1].operation


def _position(op: ir.Operation) -> int:
    return [each.operation for each in op.block.operations].index(op)
