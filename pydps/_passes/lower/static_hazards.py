"""Respells the ops that MLIR would fold wrongly once their sizes are fixed."""

from mlir import ir

from pydps._mlir.building import Builder, replace_op
from pydps._mlir.dropped_axes import drop_axes_by_reshape, may_drop_another_axis
from pydps._mlir.layouts import static, window_attributes
from pydps._mlir.ops import DYNAMIC, attributes_of, nested_ops, static_window


def respell_for_static_sizes(function: ir.Operation) -> None:
    for op in nested_ops(function):
        if may_drop_another_axis(op):
            drop_axes_by_reshape(op)
        elif _may_pass_for_its_source(op):
            _hide_first_size(op)
    for op in filter(_transposes_nothing, nested_ops(function)):
        replace_op(op, op.operands[0])


def _transposes_nothing(op: ir.Operation) -> bool:
    """MLIR folds such an op to its input even while only one of the two has become static."""
    if op.name != "linalg.transpose" or not op.results or op.result.type != op.operands[0].type:
        return False
    permutation = list(op.attributes["permutation"])
    return permutation == sorted(permutation)


def _may_pass_for_its_source(op: ir.Operation) -> bool:
    """MLIR folds a `reinterpret_cast` to a static source of its type, whatever its strides are."""
    if op.name != "memref.reinterpret_cast" or op.result.type == op.operands[0].type:
        return False
    return bool(op.result.type.has_static_shape) and DYNAMIC in static_window(op)[2]


def _hide_first_size(cast: ir.Operation) -> None:
    old, builder = cast.result.type, Builder.before(cast)
    source, *numbers = cast.operands
    offsets, sizes, strides = (list(map(static, part)) for part in static_window(cast))
    if sizes[0] is not None:
        numbers.insert(offsets.count(None), builder.index(sizes[0]))
    attributes = attributes_of(cast) | window_attributes(offsets, [None, *sizes[1:]], strides)
    shape = [DYNAMIC, *old.shape[1:]]
    type_ = ir.MemRefType.get(shape, old.element_type, old.layout, old.memory_space)
    hidden = builder.op(cast.name, [source, *numbers], [type_], attributes).result
    replace_op(cast, builder.value("memref.cast", [hidden], old))
