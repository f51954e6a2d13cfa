"""Has a join whose sizes vary carry those, while its contents stay in one large buffer.

                                        %all = memref.alloc(the bound)
scf.for iter_args(%t = %first)    =>    scf.for iter_args(%n = the size of %first)
                                          %t = memref.subview %all[0] [%n]
  scf.yield %next                         scf.yield the size of %next
"""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import NamedTuple

from mlir import ir

from pydps._analysis.model.function_model import BufferJoin
from pydps._analysis.model.storage import View
from pydps._analysis.ops.tensor_values import dynamic_dims
from pydps._analysis.placement.join_bounds import Bound
from pydps._analysis.placement.join_plans import shared_buffer_place
from pydps._mlir.building import Builder, after_definition, replace_op
from pydps._mlir.layouts import Layout, window_attributes
from pydps._passes.edits.emitter import Emitter
from pydps._passes.edits.marker import Marker
from pydps._passes.edits.new_buffers import buffer_for_join, substitute


class Corners(NamedTuple):
    """A buffer of the bound's shape, a part of which holds a join's value in that layout."""

    buffer: ir.Value
    bound: Bound
    layout: Layout

    def at(self, builder: Builder, dynamic_sizes: Sequence[ir.Value]) -> ir.Value:
        shape, type_ = self.layout.shape, self.layout.as_type(self.buffer.type)
        if not self.bound.is_packed:
            window = window_attributes([0] * len(shape), shape, [1] * len(shape))
            return builder.value("memref.subview", [self.buffer, *dynamic_sizes], type_, **window)
        given = iter(dynamic_sizes)
        sizes = [next(given) if size is None else builder.index(size) for size in shape]
        strides = [
            reduce(lambda a, b: builder.value("arith.muli", [a, b], a.type), sizes[axis + 1 :])
            for axis, stride in enumerate(self.layout.strides)
            if stride is None
        ]
        operands, window = (
            [self.buffer, *dynamic_sizes, *strides],
            window_attributes([0], shape, self.layout.strides),
        )
        return builder.value("memref.reinterpret_cast", operands, type_, **window)


def new_corners(bounds: Mapping[BufferJoin, Bound]) -> dict[BufferJoin, Corners]:
    corners: dict[BufferJoin, Corners] = {}
    for join, bound in bounds.items():
        view, place = join.views[0], shared_buffer_place(join)
        assert place is not None
        # The second join of an `scf.while` often only passes on what the first has received.
        heads = (each for each in corners if each.construct is join.construct)
        if head := next((each for each in heads if _only_passes_on(each, join)), None):
            corners[join] = corners[head]
            continue
        builder = Builder.before(place.op)
        sizes = Emitter(builder).values(size for size in bound.shape if not isinstance(size, int))
        buffer = buffer_for_join(builder, view, bound.layout.as_type(view.value.type), sizes)
        corners[join] = Corners(buffer, bound, bound.layout_for(view))
    return corners


def _only_passes_on(head: BufferJoin, join: BufferJoin) -> bool:
    return [edge.value for edge in join.edges] == head.receivers and join.edges[
        0
    ].op.name == "scf.condition"


def carry_sizes(marker: Marker, corners: Mapping[BufferJoin, Corners]) -> None:
    """The contents must have been copied along the edges already."""
    for edge in (edge for join in corners for edge in join.edges):
        builder = Builder.before(edge.op)
        marker.recheck([edge.value])
        edge.op.operands[edge.operand] = _bundle(builder, builder.dynamic_sizes(edge.value))
    for join, home in corners.items():
        for view in join.views:
            _receive_sizes(marker, view, home, join.edges[0].value.type)


def _bundle(builder: Builder, sizes: list[ir.Value]) -> ir.Value:
    """The sizes as one value, so that they can take the buffer's place among the operands."""
    if len(sizes) == 1:
        return sizes[0]
    return builder.value(
        "vector.from_elements", sizes, ir.VectorType.get([len(sizes)], sizes[0].type)
    )


def _receive_sizes(marker: Marker, view: View, home: Corners, bundle_type: ir.Type) -> None:
    builder, index = Builder(after_definition(view.value), view.value.location), ir.IndexType.get()
    bundle, emitter, sizes = builder.placeholder(bundle_type), Emitter(builder), []
    for number, axis in enumerate(dynamic_dims(view.value.type)):
        size = bundle.result
        if bundle_type != index:
            position = ir.DenseI64ArrayAttr.get([number])
            size = builder.value("vector.extract", [size], index, static_position=position)
        # This changes no size, but later scans see the bound without an induction of their own.
        size = builder.value("arith.minsi", [size, emitter.value(home.bound.shape[axis])], index)
        sizes.append(builder.value("arith.maxsi", [size, builder.index(0)], index))
    has_succeeded = substitute(marker, builder, view, home.at(builder, sizes))
    assert has_succeeded
    view.value.set_type(bundle_type)
    replace_op(bundle, view.value)
