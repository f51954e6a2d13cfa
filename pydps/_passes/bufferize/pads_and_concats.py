"""Spells pads and concats as writes into parts of a new buffer, where producers can then write."""

from functools import partial, reduce
from itertools import accumulate
from typing import Any

from mlir import ir

from pydps._analysis.ops.annotations import KEPT
from pydps._analysis.ops.chains import MATERIALIZE
from pydps._analysis.ops.marks import KEEP_COPY
from pydps._analysis.ops.tensor_values import TO_BUFFER, TO_TENSOR, is_undefined
from pydps._mlir.building import Builder, replace_op
from pydps._mlir.layouts import Layout, plain_type, static, window_attributes
from pydps._mlir.ops import DYNAMIC, block_of, body, ops_in, terminator_of
from pydps._passes.edits.annotate import annotate_value

# A number, or else the `ir.Value` that holds it.
Size = Any
_LESS, _AT_LEAST = 2, 5  # Predicates of `arith.cmpi`.


def copy_parts(concat: ir.Operation) -> None:
    """Spell a concat as copies into windows of a new buffer.

    One-Shot would add up all sizes anew for each offset, and give an empty last part a window that
    does not verify.
    """
    builder, type_ = Builder.before(concat), concat.result.type
    axis = concat.attributes["dim"].value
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
    kept = concat.attributes.get(KEEP_COPY)
    for number, (part, shape, offset) in enumerate(
        zip(concat.operands, shapes, offsets, strict=False)
    ):
        if 0 not in (*part.type.shape, *type_.shape) and not _is_at_end(offset, type_.shape[axis]):
            starts = [offset if n == axis else 0 for n in range(type_.rank)]
            window = _window(builder, buffer, starts, shape)
            if isinstance(kept, ir.DenseI64ArrayAttr) and number in list(kept):
                annotate_value(builder, KEPT, window)
            builder.op(MATERIALIZE, [part, window], [], {"writable": ir.UnitAttr.get()})
    whole = builder.value(TO_TENSOR, [buffer], type_, restrict=ir.UnitAttr.get())
    replace_op(concat, whole)


def keep_copy(copy: ir.Operation) -> None:
    """Spell a `materialize_in_destination` that a schedule has marked as a copy that stays."""
    source, target = copy.operands
    if KEEP_COPY in copy.attributes and len(copy.results) and is_undefined(target):
        builder, type_ = Builder.before(copy), target.type
        empty = builder.value("tensor.empty", builder.dynamic_sizes(source, type_), type_)
        buffer = builder.value(TO_BUFFER, [empty], plain_type(type_))
        annotate_value(builder, KEPT, buffer)
        builder.op(MATERIALIZE, [source, buffer], [], {"writable": ir.UnitAttr.get()})
        replace_op(copy, builder.value(TO_TENSOR, [buffer], type_, restrict=ir.UnitAttr.get()))


def _is_at_end(offset: Size, size: int) -> bool:
    """Whether a part starts at the end. It is then empty, and MLIR would refuse its window."""
    return isinstance(offset, int) and offset == size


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


def is_plain_pad(pad: ir.Operation) -> bool:
    """Whether MLIR's own rewrite can take it: all is static, and one value pads a real source."""
    source = pad.operands[0].type
    is_static = len(pad.operands) == 1 and source.has_static_shape and 0 not in source.shape
    is_usual = is_static and pad.result.type.has_static_shape and "nofold" not in pad.attributes
    is_all_padding = any(map(_is_at_end, pad.attributes["static_low"], pad.result.type.shape))
    return is_usual and not is_all_padding and has_one_padding(pad)


def fence_padding(pad: ir.Operation) -> ir.Operation:
    """Hide the padding behind a placeholder, or MLIR's rewrite would repeat a constant."""
    value = _hoist_padding(pad)
    fence = Builder.before(pad).placeholder(value.type, value)
    terminator_of(body(pad)).operands[0] = fence.result
    return fence


def decompose_pad(pad: ir.Operation) -> None:
    """Spell a pad that is not plain as a tensor of padding and an insert.

    MLIR's own rewrite aborts on a dynamic size that folds to a constant, gives an empty source a
    window that does not verify, and runs the pad's body inside the source too.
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
    filled = _padding(builder, pad, sizes, lows)
    window = window_attributes(
        list(map(static, low)), list(map(static, source.type.shape)), [1] * len(low), buffers=2
    )
    operands = [source, filled, *dynamic_low, *builder.dynamic_sizes(source)]
    is_all_padding = any(map(_is_at_end, lows, type_.shape))
    if 0 not in source.type.shape and not is_all_padding:
        filled = builder.value("tensor.insert_slice", operands, type_, **window)
    replace_op(pad, filled)


def _padding(
    builder: Builder, pad: ir.Operation, sizes: list[ir.Value], lows: list[Size]
) -> ir.Value:
    if has_one_padding(pad):
        value = _hoist_padding(pad)
        return builder.fill(value, builder.value("tensor.empty", sizes, pad.result.type)).result
    block = body(pad)
    starts = [_as_value(builder, low) for low in lows]
    ends = [
        _add(builder, start, size)
        for start, size in zip(starts, _sizes_of(builder, pad.operands[0]), strict=True)
    ]
    _skip_interior(block, starts, ends)
    generate = builder.op("tensor.generate", sizes, [pad.result.type], regions=1)
    block.append_to(generate.regions[0])
    return generate.result


def _skip_interior(block: ir.Block, starts: list[ir.Value], ends: list[ir.Value]) -> None:
    """Run a pad's body only outside the source, since it may not be valid inside."""
    *others, end = ops_in(block)
    builder, element = Builder.before(end), end.operands[0].type
    bounds = zip(block.arguments, starts, ends, strict=True)
    is_inside = builder.all_of(
        test for i, start, stop in bounds for test in ((i, _AT_LEAST, start), (i, _LESS, stop))
    )
    branch = builder.op("scf.if", [is_inside], [element], regions=2)
    inside, outside = (Builder.in_new_block(region)[0] for region in branch.regions)
    source = block.owner.operands[0]
    indices = [
        inside.value("arith.subi", pair, pair[0].type)
        for pair in zip(block.arguments, starts, strict=True)
    ]
    inside.op("scf.yield", [inside.value("tensor.extract", [source, *indices], element)])
    result = outside.op("scf.yield", end.operands)
    for op in others:
        op.move_before(result)
    end.operands[0] = branch.result


def has_one_padding(pad: ir.Operation) -> bool:
    *others, end = ops_in(body(pad))
    is_index = end.operands[0] in list(body(pad).arguments)
    return not is_index and all(op.name == "arith.constant" for op in others)


def _hoist_padding(pad: ir.Operation) -> ir.Value:
    value = terminator_of(body(pad)).operands[0]
    if block_of(value) == body(pad):
        value.owner.move_before(pad)
    return value
