"""Slices that drop an axis, where MLIR's canonicalizer may come to drop another one.

Once a dynamic size folds to 1, it drops the first axes of size 1, and so changes the shape.
"""

from itertools import pairwise

from mlir import ir

from pydps._mlir.building import Builder, integer
from pydps._mlir.layouts import kept_axes
from pydps._mlir.ops import DYNAMIC, outermost, static_window

_INSERTS = ("tensor.insert_slice", "tensor.parallel_insert_slice")


def may_drop_another_axis(op: ir.Operation) -> bool:
    if op.name != "tensor.extract_slice" and op.name not in _INSERTS:
        return False
    sizes = static_window(op)[1]
    kept = kept_axes(sizes, _part_of(op).type.shape)
    last_dropped = max(set(range(len(sizes))) - set(kept), default=-1)
    # It is harmless unless a kept axis lies between the two.
    return any(
        sizes[first] == DYNAMIC and second < last_dropped for first, second in pairwise(kept)
    )


def drop_axes_by_reshape(op: ir.Operation) -> None:
    """Make the slice keep all its axes. A reshape says which of them go."""
    part, sizes = _part_of(op), static_window(op)[1]
    narrow = part.type
    wide = ir.RankedTensorType.get(sizes, narrow.element_type, narrow.encoding)
    bounds = [0, *kept_axes(sizes, narrow.shape)[1:], len(sizes)]
    groups = ir.ArrayAttr.get(
        [ir.ArrayAttr.get(list(map(integer, range(*each)))) for each in pairwise(bounds)]
    )
    if op.name in _INSERTS:
        builder = Builder.before(outermost(op))
        op.operands[0] = builder.value(
            "tensor.expand_shape",
            [part, *builder.dynamic_sizes(part)],
            wide,
            reassociation=groups,
            static_output_shape=ir.DenseI64ArrayAttr.get(sizes),
        )
    else:
        part.set_type(wide)
        after = Builder.after(op)
        reshape = after.op("tensor.collapse_shape", [part], [narrow], {"reassociation": groups})
        part.replace_all_uses_except(reshape.result, reshape)


def _part_of(op: ir.Operation) -> ir.Value:
    return op.operands[0] if op.name in _INSERTS else op.result
