"""Slices that drop an axis. They do not say which, and MLIR sometimes guesses wrongly."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from mlir import ir

from pydps._mlir.building import Builder, integer
from pydps._mlir.layouts import Layout, kept_axes
from pydps._mlir.ops import outermost, static_window

_INSERTS = ("tensor.insert_slice", "tensor.parallel_insert_slice")
SLICES = ("tensor.extract_slice", *_INSERTS)


class AxisDrop(NamedTuple):
    """The reshape that a slice implies."""

    wide: ir.Type
    narrow: ir.Type
    groups: ir.Attribute


def may_drop_another_axis(op: ir.Operation) -> bool:
    """Whether it keeps two axes before one that it drops.

    When the canonicalizer folds a constant into a slice, it drops the first axes of size 1. If a
    kept axis is among those by then, the sizes end up on the wrong axes.
    """
    if op.name not in SLICES:
        return False
    sizes = static_window(op)[1]
    kept = kept_axes(sizes, _part_of(op).type.shape)
    return len(kept) > 1 and any(axis not in kept for axis in range(kept[1], len(sizes)))


def hides_its_dropped_axis(op: ir.Operation) -> bool:
    """Whether, as a subview, it may drop one axis of size 1 and be taken to drop another.

    MLIR tells such axes apart by their strides. That fails if the slice has a stride of its own,
    and matters if a longer axis lies between two that have equal or dynamic strides.
    """
    _, sizes, strides = static_window(op)
    shape = _part_of(op).type.shape
    if len(shape) == len(sizes) or 1 not in shape:
        return False
    kept = kept_axes(sizes, shape)
    between = range(kept[shape.index(1)], max(set(range(len(sizes))) - set(kept)))
    return any(stride != 1 for stride in strides) or any(sizes[axis] != 1 for axis in between)


def is_read_rightly(source: Layout, whole: Layout, part: Layout) -> bool:
    """Whether MLIR finds the axes that a subview drops. `whole` is its layout with all of them."""
    units = [axis for axis, size in enumerate(whole.shape) if size == 1]
    if len(whole.shape) - len(part.shape) in (0, len(units)):
        return True
    for strides in (source.strides, whole.strides):
        spare, kept = Counter(strides), []
        spare.subtract(part.strides)
        for axis, stride in enumerate(strides):
            if axis in units and spare[stride] < 0:
                return False
            if axis in units and spare[stride]:
                spare[stride] -= 1
            else:
                kept.append(axis)
        if whole.permuted(kept) != part:
            return False
    return True


def axis_drop_of(op: ir.Operation) -> AxisDrop:
    narrow, sizes = _part_of(op).type, static_window(op)[1]
    bounds = [0, *kept_axes(sizes, narrow.shape)[1:], len(sizes)]
    groups = [ir.ArrayAttr.get(list(map(integer, range(*each)))) for each in pairwise(bounds)]
    wide = ir.RankedTensorType.get(sizes, narrow.element_type, narrow.encoding)
    return AxisDrop(wide, narrow, ir.ArrayAttr.get(groups))


def drop_axes_by_reshape(op: ir.Operation) -> None:
    """Make the slice keep all its axes. A reshape says which of them go."""
    part, (wide, narrow, groups) = _part_of(op), axis_drop_of(op)
    if op.name in _INSERTS:
        builder = Builder.before(outermost(op))
        op.operands[0] = builder.value(
            "tensor.expand_shape",
            [part, *builder.dynamic_sizes(part)],
            wide,
            reassociation=groups,
            static_output_shape=ir.DenseI64ArrayAttr.get(wide.shape),
        )
    else:
        part.set_type(wide)
        after = Builder.after(op)
        reshape = after.op("tensor.collapse_shape", [part], [narrow], {"reassociation": groups})
        part.replace_all_uses_except(reshape.result, reshape)


def _part_of(op: ir.Operation) -> ir.Value:
    return op.operands[0] if op.name in _INSERTS else op.result
