"""Spells the tensor ops that One-Shot Bufferize would refuse, or bufferize badly, as others."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial, reduce
from itertools import accumulate
from typing import Any

from mlir import ir

from pydps._analysis.functions import Function
from pydps._mlir.layouts import Layout, plain_type, static, window_attributes
from pydps._mlir.ops import (
    DYNAMIC,
    Builder,
    blocks_of,
    defining_op,
    is_tensor,
    is_used,
    nested_ops,
    ops_in,
    rebuild,
    terminator_of,
)
from pydps._stages.survey import TO_BUFFER, TO_TENSOR, Survey
from pydps._stages.tensors.links import MATERIALIZE, origin_of

# A number, or else the `ir.Value` that holds it.
Size = Any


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


def _copy_parts(concat: ir.Operation) -> None:
    """Spell a concat as copies into windows of a new buffer.

    One-Shot would add up all sizes anew for each offset, and give an empty last part a window that
    does not verify.
    """
    builder, type_, axis = (
        Builder.before(concat),
        concat.result.type,
        concat.attributes["dim"].value,
    )
    shapes = [_sizes_of(builder, part) for part in concat.operands]
    offsets = list(accumulate((shape[axis] for shape in shapes), partial(_add, builder), initial=0))
    sizes = [
        min(along, key=lambda size: not isinstance(size, int))
        for along in zip(*shapes, strict=True)
    ]
    sizes[axis] = offsets[-1]
    dynamic = [
        _as_value(builder, size) for size, n in zip(sizes, type_.shape, strict=True) if n == DYNAMIC
    ]
    buffer = builder.value(
        TO_BUFFER, [builder.value("tensor.empty", dynamic, type_)], plain_type(type_)
    )
    for part, shape, offset in zip(concat.operands, shapes, offsets, strict=False):
        if 0 not in (*part.type.shape, *type_.shape):
            starts = [offset if n == axis else 0 for n in range(type_.rank)]
            window = _window(builder, buffer, starts, shape)
            builder.op(MATERIALIZE, [part, window], [], {"writable": ir.UnitAttr.get()})
    whole = builder.value(TO_TENSOR, [buffer], type_, restrict=ir.UnitAttr.get())
    concat.result.replace_all_uses_with(whole)
    concat.erase()


def _window(builder: Builder, buffer: ir.Value, starts: list[Size], sizes: list[Size]) -> ir.Value:
    known_starts, known_sizes = (
        [n if isinstance(n, int) else None for n in p] for p in (starts, sizes)
    )
    steps, whole = [1] * len(sizes), Layout.identity(list(map(static, buffer.type.shape)))
    layout = whole.sliced(known_starts, known_sizes, steps, range(len(sizes)))
    operands = [buffer, *(n for n in (*starts, *sizes) if not isinstance(n, int))]
    attributes = window_attributes(known_starts, known_sizes, steps)
    return builder.value("memref.subview", operands, layout.as_type(buffer.type), **attributes)


def _sizes_of(builder: Builder, tensor: ir.Value) -> list[Size]:
    shape = enumerate(tensor.type.shape)
    return [builder.dim(tensor, axis) if size == DYNAMIC else size for axis, size in shape]


def _as_value(builder: Builder, size: Size) -> ir.Value:
    return builder.index(size) if isinstance(size, int) else size


def _add(builder: Builder, left: Size, right: Size) -> Size:
    if isinstance(left, int) and isinstance(right, int):
        return left + right
    terms = [_as_value(builder, n) for n in (left, right) if not isinstance(n, int) or n]
    return terms[0] if len(terms) == 1 else builder.value("arith.addi", terms, terms[0].type)


def _decompose_pad(pad: ir.Operation) -> None:
    """Spell a pad as a tensor of padding and an insert.

    The padding can then move above the source's producer, which writes the interior directly.
    MLIR's own rewrite aborts on a dynamic size that folds to a constant, and gives an empty source
    a window that does not verify.
    """
    builder = Builder.before(pad)
    source, *amounts = pad.operands
    low = list(pad.attributes["static_low"])
    dynamic_low = amounts[: low.count(DYNAMIC)]
    lows, highs = (
        [amounts.pop(0) if n == DYNAMIC else n for n in pad.attributes[f"static_{side}"]]
        for side in ("low", "high")
    )
    type_ = pad.result.type
    sizes = [
        reduce(partial(_add, builder), (builder.dim(source, axis), lows[axis], highs[axis]))
        for axis, size in enumerate(type_.shape)
        if size == DYNAMIC
    ]
    filled = _padding(builder, pad, sizes)
    window = window_attributes(
        list(map(static, low)), list(map(static, source.type.shape)), [1] * len(low), buffers=2
    )
    operands = [source, filled, *dynamic_low, *builder.dynamic_sizes(source)]
    if 0 not in source.type.shape:
        filled = builder.value("tensor.insert_slice", operands, type_, **window)
    pad.result.replace_all_uses_with(filled)
    pad.erase()


def _padding(builder: Builder, pad: ir.Operation, sizes: list[ir.Value]) -> ir.Value:
    value = _padding_value(pad)
    if value is not None:
        return _fill(builder, value, builder.value("tensor.empty", sizes, pad.result.type))
    generate = builder.op("tensor.generate", sizes, [pad.result.type], regions=1)
    blocks_of(pad)[0].append_to(generate.regions[0])
    return generate.result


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


def _fill(builder: Builder, value: ir.Value, empty: ir.Value) -> ir.Value:
    segments = {"operandSegmentSizes": ir.DenseI32ArrayAttr.get([1, 1])}
    fill = builder.op("linalg.fill", [value, empty], [empty.type], segments, regions=1)
    block = fill.regions[0].blocks.append(value.type, value.type, arg_locs=[fill.location] * 2)
    Builder(ir.InsertionPoint(block), fill.location).op("linalg.yield", [block.arguments[0]])
    return fill.result


def _generalize_map(op: ir.Operation) -> None:
    """One-Shot takes it that no `linalg.map` reads its output, whatever the body does."""
    (block,) = blocks_of(op)
    if not (len(op.results) and is_used(list(block.arguments)[-1])):
        return
    rank, count = op.result.type.rank, len(op.operands)
    identity = ir.AffineMapAttr.get(ir.AffineMap.get_identity(rank))
    parallel = ir.Attribute.parse("#linalg.iterator_type<parallel>")
    attributes = {
        "indexing_maps": ir.ArrayAttr.get([identity] * count),
        "iterator_types": ir.ArrayAttr.get([parallel] * rank),
        "operandSegmentSizes": ir.DenseI32ArrayAttr.get([count - 1, 1]),
    }
    operands, types = list(op.operands), [op.result.type]
    generic = Builder.before(op).op("linalg.generic", operands, types, attributes, regions=1)
    block.append_to(generic.regions[0])
    op.result.replace_all_uses_with(generic.result)
    op.erase()


_RESPELLINGS = {
    "bufferization.dealloc_tensor": _free_only_what_was_given,
    "linalg.map": _generalize_map,
    "tensor.concat": _copy_parts,
    "tensor.pad": _decompose_pad,
}
