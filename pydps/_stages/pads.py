"""Spells a `tensor.pad` with one value as a fill and an insert.

The fill can then move above the producer of the padded tensor, which writes the interior directly.
MLIR's own rewrite aborts on a dynamic size that folds to a constant.
"""

from __future__ import annotations

from mlir import ir

from pydps._mlir.layouts import static, window_attributes
from pydps._mlir.ops import DYNAMIC, Builder, blocks_of, ops_in


def decompose_pad(pad: ir.Operation) -> None:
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
    pad.result.replace_all_uses_with(
        builder.value("tensor.insert_slice", operands, type_, **window)
    )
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
