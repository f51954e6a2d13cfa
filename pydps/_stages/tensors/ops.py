"""Small questions about ops on tensors.

The hash of an op changes with its operands and attributes. So here and in the modules beside this
one, sets and dictionaries hold an op's result or a function's entry block, never the op.
"""

from __future__ import annotations

from collections.abc import Sequence

from mlir import ir

from pydps._mlir.ops import Builder, block_of, defining_op, is_used, uses_of

ALLOC_TENSOR = "bufferization.alloc_tensor"
DIM_OPS = ("tensor.dim", "memref.dim")
RESHAPE_OPS = ("tensor.cast", "tensor.collapse_shape", "tensor.expand_shape")
_ERASABLE = ("affine.apply", "linalg.fill", "tensor.empty", *DIM_OPS)


def data_uses(value: ir.Value) -> list[tuple[ir.Operation, int]]:
    """The uses that need more than the shape."""
    return [(op, index) for op, index in uses_of(value) if op.name not in DIM_OPS]


def result_number(value: ir.Value) -> int:
    return int(ir.OpResult(value).result_number)


def body(op: ir.Operation, region: int = 0) -> ir.Block:
    return op.regions[region].blocks[0]


def ancestor_in(block: ir.Block, op: ir.Operation) -> ir.Operation | None:
    """The op of `block` that is `op` or holds it."""
    while op.name != "func.func" and op.parent is not None:
        if op.block == block:
            return op
        op = op.parent
    return None


def is_last_use(op: ir.Operation, tensor: ir.Value) -> bool:
    """Whether `op` is in the block that makes `tensor`, and no use of the contents follows it."""
    block = block_of(tensor)
    holders = (ancestor_in(block, user) for user, _ in data_uses(tensor))
    return op.block == block and all(
        holder is not None and not op.is_before_in_block(holder) for holder in holders
    )


def is_ranked_tensor(value: ir.Value) -> bool:
    return isinstance(value.type, ir.RankedTensorType)


def is_empty_tensor(value: ir.Value) -> bool:
    op = defining_op(value)
    return op is not None and op.name == "tensor.empty"


def is_undefined(tensor: ir.Value) -> bool:
    """Whether nothing has given the tensor any contents."""
    op = defining_op(tensor)
    is_allocation = op is not None and op.name in ("tensor.empty", ALLOC_TENSOR)
    return op is not None and is_allocation and not any(map(is_ranked_tensor, op.operands))


def tensor_copy(builder: Builder, tensor: ir.Value) -> ir.Value:
    segments = ir.DenseI32ArrayAttr.get([0, 1, 0])
    return builder.value(ALLOC_TENSOR, [tensor], tensor.type, operandSegmentSizes=segments)


def dynamic_dims(shaped: ir.ShapedType) -> list[int]:
    return [dim for dim in range(shaped.rank) if shaped.is_dynamic_dim(dim)]


def create(
    name: str,
    before: ir.Operation,
    operands: Sequence[ir.Value],
    result: ir.Type,
    attributes: dict[str, ir.Attribute] | None = None,
) -> ir.Value:
    return Builder.before(before).op(name, operands, [result], attributes).result


def erase_unused(candidates: Sequence[ir.Value]) -> None:
    """Erase the empty tensors, fills and sizes that have no use, and those that only they used."""
    pending = dict.fromkeys(candidates)
    while pending:
        value, _ = pending.popitem()
        op = defining_op(value)
        if op is not None and _is_erasable(op) and not is_used(value):
            pending.update(dict.fromkeys(op.operands))
            op.erase()


def _is_erasable(op: ir.Operation) -> bool:
    return op.name in _ERASABLE or (op.name.startswith("arith.") and len(op.results) == 1)
