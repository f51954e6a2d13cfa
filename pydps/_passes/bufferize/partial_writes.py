"""Makes the fresh buffer of each write start with what the write leaves alone.

One-Shot Bufferize leaves a fresh buffer empty if the op claims to overwrite all of it. That claim
is false for a masked write, a reduction over nothing and an output map that skips elements. So it
is believed only of the ops that `overwrites` knows. In the others, a *fence* (a placeholder that
passes a value on) hides what the claim rests on.
"""

from collections.abc import Iterable

from mlir import ir

from pydps._analysis.ops.chains import (
    is_sized_by_loops,
    is_structured,
    makes_new_buffer,
    overwrites,
    viewed,
)
from pydps._analysis.ops.forms import Forms
from pydps._analysis.ops.tensor_values import ALLOC_TENSOR, is_empty_tensor, is_last_use
from pydps._mlir.building import Builder
from pydps._mlir.ops import body, defining_op, is_tensor, is_used, outermost
from pydps._passes.edits.new_buffers import tensor_copy


def protect_writes(ops: Iterable[ir.Operation], forms: Forms) -> list[ir.Operation]:
    """Put fences into the writes among `ops`, and return them to be erased after One-Shot."""
    fences = []
    for op in ops:
        name = op.name
        if is_structured(op):
            fences += _protect_outputs(op, forms)
            _hide_loop_bounds(op)
        elif name == "vector.transfer_write" and len(op.results) and op.result.type.rank:
            # A write at an offset that is not known cannot claim to cover the tensor.
            offset = op.operands[2]
            fences.append(Builder.before(op).placeholder(offset.type, offset))
            op.operands[2] = fences[-1].result
        elif name == "tensor.parallel_insert_slice":
            _read_before_any_write(op)
        elif _counts_in_memory(op) and forms.of(op.operands[0]).is_window:
            op.operands[0] = tensor_copy(Builder.before(outermost(op)), op.operands[0])
    return fences


def _counts_in_memory(op: ir.Operation) -> bool:
    """Whether `op`, or the users of its result, would take a slice's buffer for contiguous."""
    if op.name == "tensor.cast":
        return bool(op.operands[0].type.has_rank and not op.result.type.has_rank)
    return op.name == "vector.gather" and is_tensor(op.operands[0].type)


def _protect_outputs(op: ir.Operation, forms: Forms) -> list[ir.Operation]:
    fences = []
    for index in range(len(op.operands) - len(op.results), len(op.operands)):
        output = op.operands[index]
        if is_empty_tensor(output):
            continue
        if overwrites(op, index) and not _is_meant_for_reuse(op, output):
            # One-Shot would follow the output back to the function's start, for its memory space.
            # But it knows more about dynamic sizes, and those of a result decide its signature.
            if output.type.has_static_shape:
                op.operands[index] = _empty_like(Builder.before(op), output, forms.of(output).space)
        elif index < len(body(op).arguments) and not is_used(element := body(op).arguments[index]):
            builder = Builder(ir.InsertionPoint.at_block_begin(element.owner), op.location)
            fences.append(builder.placeholder(element.type, element))
    return fences


def _hide_loop_bounds(op: ir.Operation) -> None:
    """Put a cast behind each result whose size MLIR would wrongly work out from the loops."""
    for result in op.results:
        if not (result.type.has_static_shape or is_sized_by_loops(result)):
            cast = Builder.after(op).value("tensor.cast", [result], result.type)
            result.replace_all_uses_except(cast, cast.owner.operation)


def _is_meant_for_reuse(op: ir.Operation, output: ir.Value) -> bool:
    """Whether `op` is the last to use a computed `output`, whose buffer it should then take."""
    origin = viewed(output)
    maker = defining_op(origin)
    name = origin.owner.owner.operation.name if maker is None else maker.name
    return name not in ("func.func", "arith.constant") and is_last_use(op, output)


def _empty_like(builder: Builder, tensor: ir.Value, space: ir.Attribute | None) -> ir.Value:
    if space is None:
        return builder.value("tensor.empty", [], tensor.type)
    segments = ir.DenseI32ArrayAttr.get([0, 0, 0])
    return builder.value(
        ALLOC_TENSOR, [], tensor.type, memory_space=space, operandSegmentSizes=segments
    )


def _read_before_any_write(insert: ir.Operation) -> None:
    """Copy the source of a parallel insert, which may be a view of the buffer that it writes."""
    source, terminator = insert.operands[0], insert.parent.operation
    origin = viewed(source)
    maker = defining_op(origin)
    is_from_outside = (origin.owner if maker is None else maker.block) != terminator.block
    if is_tensor(source.type) and not (is_from_outside or makes_new_buffer(origin)):
        insert.operands[0] = tensor_copy(Builder.before(terminator), source)
