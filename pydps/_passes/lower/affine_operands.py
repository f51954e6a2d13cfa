"""Keeps the operands of affine ops valid, whatever happens to the buffers.

MLIR takes a `dim` inside a loop for an affine symbol only because of how and where its buffer is
made. Rewrites change both, so beforehand each such `dim` gives way to a value that stays valid.
"""

from collections.abc import Sequence

from mlir import ir

from pydps._graphs import post_order
from pydps._mlir.building import Builder, replace_op
from pydps._mlir.layouts import kept_axes
from pydps._mlir.ops import DYNAMIC, block_of, constant_of, defining_op, segment_starts
from pydps._passes.run import Run

_ARITHMETIC = ("affine.apply", "affine.max", "affine.min", "affine.yield")


def settle_affine_operands(run: Run) -> bool:
    """Do the same for the buffers that have moved, or else a second run would."""
    has_changed = False
    for function in run.program.defined:
        has_changed |= free_affine_operands_of_buffers(run.program.ops_of(function))
    return has_changed


def free_affine_operands_of_buffers(ops: Sequence[ir.Operation]) -> bool:
    """Replace each nested `dim` that an affine op depends on. True if there was any."""
    affine = [op for op in ops if op.name.startswith("affine.")]
    # Arithmetic takes any index as a symbol, except the variable of an affine loop.
    has_loops = any(op.name in ("affine.for", "affine.parallel") for op in affine)
    users = [op for op in affine if has_loops or op.name not in _ARITHMETIC]
    indices = [value for op in users for value in op.operands if _is_index(value)]
    makers = map(defining_op, post_order(indices, _inputs_of))
    dims = [op for op in makers if op is not None and op.name in ("memref.dim", "tensor.dim")]
    nested = [dim for dim in dims if dim.parent.name != "func.func"]
    for dim in nested:
        _stabilize(dim)
    return bool(nested)


def _is_index(value: ir.Value) -> bool:
    return isinstance(value.type, ir.IndexType)


def _inputs_of(value: ir.Value) -> list[ir.Value]:
    op = defining_op(value)
    if op is None or len(op.regions):
        return []
    size = _size_operand(op) if op.name == "memref.dim" else None
    return [size] if size else [each for each in op.operands if not _is_shaped(each)]


def _is_shaped(value: ir.Value) -> bool:
    return isinstance(value.type, ir.ShapedType)


def _stabilize(dim: ir.Operation) -> None:
    source, axis = dim.operands[0], constant_of(dim.operands[1])
    if axis is None or not source.type.has_rank or not 0 <= axis < source.type.rank:
        return
    if source.type.shape[axis] != DYNAMIC:
        size = Builder.before(dim).index(source.type.shape[axis])
    elif not (size := _size_operand(dim)):
        holder = dim
        while holder.parent != block_of(source).owner.operation:
            holder = holder.parent.operation
        if holder == dim:
            return
        size = Builder.before(holder).dim(source, axis)
    elif _may_be_affine_dimension(size):
        # `affine.apply` takes the `dim` as a symbol, and would refuse the size itself.
        builder = Builder.before(dim)
        size = builder.value("arith.addi", [size, builder.index(0)], size.type)
    replace_op(dim, size)


def _may_be_affine_dimension(value: ir.Value) -> bool:
    maker = defining_op(value) or block_of(value).owner.operation
    return maker.name in ("affine.apply", "affine.for", "affine.parallel")


def _size_operand(dim: ir.Operation) -> ir.Value | None:
    """The value that gave the buffer this size."""
    op, axis = defining_op(dim.operands[0]), constant_of(dim.operands[1])
    while op is not None and op.name == "memref.cast":
        op = defining_op(op.operands[0])
    if op is None or axis is None or op.name not in _SIZED_OPS:
        return None
    sizes, first = list(op.result.type.shape), _SIZED_OPS[op.name]
    if op.name == "memref.subview":
        sliced, first = list(op.attributes["static_sizes"]), segment_starts(op)[2]
        sizes, axis = sliced, kept_axes(sliced, sizes)[axis]
    is_dynamic = 0 <= axis < len(sizes) and sizes[axis] == DYNAMIC
    return op.operands[first + sizes[:axis].count(DYNAMIC)] if is_dynamic else None


# With the number of the first operand that is a size.
_SIZED_OPS = {"memref.alloc": 0, "memref.alloca": 0, "memref.subview": 1, "memref.view": 2}
