"""Small questions about tensors and their uses."""

from mlir import ir

from pydps._analysis.ops.effects import only_computes
from pydps._analysis.ops.marks import KEEP_COPY
from pydps._mlir.ops import block_of, defining_op, is_buffer, uses_of

TO_TENSOR = "bufferization.to_tensor"
TO_BUFFER = "bufferization.to_buffer"
ALLOC_TENSOR = "bufferization.alloc_tensor"
DIM_OPS = ("tensor.dim", "memref.dim")
_PURE_ON_TENSORS = ("linalg.", "scf.for", "scf.if", "tensor.")
RESHAPE_OPS = ("tensor.cast", "tensor.collapse_shape", "tensor.expand_shape")


def data_uses(value: ir.Value) -> list[tuple[ir.Operation, int]]:
    """The uses of `value` that need more than its shape."""
    return [(op, index) for op, index in uses_of(value) if op.name not in DIM_OPS]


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


def dynamic_dims(shaped: ir.ShapedType) -> list[int]:
    return [dim for dim in range(shaped.rank) if shaped.is_dynamic_dim(dim)]


def is_pure_on_tensors(op: ir.Operation) -> bool:
    """Whether `op`, apart from those in its regions, does nothing but give its results."""
    is_structural = op.name.startswith(_PURE_ON_TENSORS) or (
        op.name in (ALLOC_TENSOR, "bufferization.materialize_in_destination")
        and KEEP_COPY in op.attributes
    )
    return only_computes(op) or (is_structural and not any(is_buffer(v.type) for v in op.operands))
