"""Spells the tensor ops that One-Shot Bufferize would refuse, or bufferize badly, as others."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from mlir import ir

from pydps._analysis.functions import Function
from pydps._mlir.layouts import static, window_attributes
from pydps._mlir.ops import (
    DYNAMIC,
    Builder,
    blocks_of,
    defining_op,
    is_tensor,
    nested_ops,
    ops_in,
    rebuild,
    terminator_of,
)
from pydps._stages.survey import TO_TENSOR, Survey
from pydps._stages.tensors.links import origin_of


def respell(ops: Iterable[ir.Operation]) -> None:
    """`ops` are in the order of the text."""
    for op in reversed([op for op in ops if op.name in _RESPELLINGS]):
        _RESPELLINGS[op.name](op)


def unmask_writes(surveys: Mapping[Function, Survey]) -> None:
    """This comes before the signatures are decided, so that such a write continues a chain."""
    for function, found in surveys.items():
        if found.has_masked_writes and not function.is_left_on_tensors:
            for mask in [op for op in function.input_ops if op.name == "vector.mask"]:
                _unmask(mask)
            function.input_ops = nested_ops(function.op)


def _unmask(mask: ir.Operation) -> None:
    """A mask's region has no room for the copy before a write, so the write takes the mask.

    MLIR has patterns for this, but their driver also folds, and its folder drops masks.
    """
    if not any(is_tensor(result.type) for result in mask.results):
        return
    (block,) = blocks_of(mask)
    for write in ops_in(block)[:-1]:
        write.move_before(mask)
        segments = ir.DenseI32ArrayAttr.get([*list(write.attributes["operandSegmentSizes"])[:3], 1])
        rebuild(write, [*write.operands, mask.operands[0]], [0], operandSegmentSizes=segments)
    for result, value in zip(mask.results, terminator_of(block).operands, strict=True):
        result.replace_all_uses_with(value)
    mask.erase()


def _free_only_what_was_given(dealloc: ir.Operation) -> None:
    """Fresh buffers get their frees later. One that came from outside is freed as asked."""
    origin = origin_of(dealloc.operands[0])
    maker = defining_op(origin)
    if maker is None and origin.owner.owner.operation.name == "func.func":
        dealloc.operands[0] = origin
    elif maker is not None and maker.name == TO_TENSOR:
        Builder.before(dealloc).dealloc(maker.operands[0])
        dealloc.erase()
    else:
        dealloc.erase()


def _drop_empty_parts(concat: ir.Operation) -> None:
    """The window of an empty part at the end would start out of bounds, which does not verify."""
    axis = concat.attributes["dim"].value
    parts = [part for part in concat.operands if part.type.shape[axis] != 0]
    if 0 in concat.result.type.shape or not parts:
        _replace_by_empty(concat, parts or list(concat.operands))
    elif len(parts) < len(concat.operands):
        rebuild(concat, parts, [0])


def _replace_by_empty(concat: ir.Operation, parts: list[ir.Value]) -> None:
    builder, type_, axis = (
        Builder.before(concat),
        concat.result.type,
        concat.attributes["dim"].value,
    )
    sizes = [
        _sum(builder, *(builder.dim(part, n) for part in parts[: None if n == axis else 1]))
        for n, size in enumerate(type_.shape)
        if size == DYNAMIC
    ]
    concat.result.replace_all_uses_with(builder.value("tensor.empty", sizes, type_))
    concat.erase()


def _decompose_pad(pad: ir.Operation) -> None:
    """Spell a pad with one value as a fill and an insert.

    The fill can then move above the source's producer, which writes the interior directly. MLIR's
    own rewrite aborts on a dynamic size that folds to a constant.
    """
    builder = Builder.before(pad)
    value = _padding_value(pad)
    if value is None:
        return
    source, *amounts = pad.operands
    low = list(pad.attributes["static_low"])
    dynamic_low = amounts[: low.count(DYNAMIC)]
    lows, highs = (
        [amounts.pop(0) if n == DYNAMIC else n for n in pad.attributes[f"static_{side}"]]
        for side in ("low", "high")
    )
    type_ = pad.result.type
    sizes = [
        _sum(builder, builder.dim(source, axis), lows[axis], highs[axis])
        for axis, size in enumerate(type_.shape)
        if size == DYNAMIC
    ]
    filled = _fill(builder, value, builder.value("tensor.empty", sizes, type_))
    window = window_attributes(
        list(map(static, low)), list(map(static, source.type.shape)), [1] * len(low), buffers=2
    )
    operands = [source, filled, *dynamic_low, *builder.dynamic_sizes(source)]
    if 0 not in source.type.shape:
        filled = builder.value("tensor.insert_slice", operands, type_, **window)
    pad.result.replace_all_uses_with(filled)
    pad.erase()


def _padding_value(pad: ir.Operation) -> ir.Value | None:
    (block,) = blocks_of(pad)
    *body, end = ops_in(block)
    value = end.operands[0]
    if value in list(block.arguments) or any(op.name != "arith.constant" for op in body):
        return None
    for op in body:
        if op.result == value:
            op.move_before(pad)
    return value


def _sum(builder: Builder, total: ir.Value, *terms: ir.Value | int) -> ir.Value:
    for term in terms:
        if not isinstance(term, int) or term:
            value = builder.index(term) if isinstance(term, int) else term
            total = builder.value("arith.addi", [total, value], total.type)
    return total


def _fill(builder: Builder, value: ir.Value, empty: ir.Value) -> ir.Value:
    segments = {"operandSegmentSizes": ir.DenseI32ArrayAttr.get([1, 1])}
    fill = builder.op("linalg.fill", [value, empty], [empty.type], segments, regions=1)
    block = fill.regions[0].blocks.append(value.type, value.type, arg_locs=[fill.location] * 2)
    Builder(ir.InsertionPoint(block), fill.location).op("linalg.yield", [block.arguments[0]])
    return fill.result


_RESPELLINGS = {
    "bufferization.dealloc_tensor": _free_only_what_was_given,
    "tensor.concat": _drop_empty_parts,
    "tensor.pad": _decompose_pad,
}
