"""Has a join whose sizes vary carry those, while its contents stay in one large buffer.

                                        %all = memref.alloc(the bound)
scf.for iter_args(%t = %first)    =>    scf.for iter_args(%n = the size of %first)
                                          %t = memref.subview %all[0] [%n]
  scf.yield %next                         scf.yield the size of %next
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mlir import ir

from pydps._analysis.model.function_model import BufferJoin
from pydps._analysis.model.storage import View
from pydps._analysis.model.symbolic import Expr
from pydps._analysis.ops.tensor_values import dynamic_dims
from pydps._analysis.placement.join_bounds import corner_layout
from pydps._analysis.placement.join_plans import shared_buffer_place
from pydps._mlir.building import Builder, after_definition, replace_op
from pydps._mlir.layouts import Layout, window_attributes
from pydps._passes.edits.emitter import Emitter
from pydps._passes.edits.marker import Marker
from pydps._passes.edits.new_buffers import buffer_for_join, substitute


class Corners(NamedTuple):
    """A buffer of the shape `bound`, whose first elements along each axis hold a join's value."""

    buffer: ir.Value
    bound: list[Expr]
    layout: Layout

    def at(self, builder: Builder, dynamic_sizes: Sequence[ir.Value]) -> ir.Value:
        rank, type_ = len(self.bound), self.layout.as_type(self.buffer.type)
        window = window_attributes([0] * rank, self.layout.shape, [1] * rank)
        return builder.value("memref.subview", [self.buffer, *dynamic_sizes], type_, **window)


def new_corners(bounds: Mapping[BufferJoin, list[Expr]]) -> dict[BufferJoin, Corners]:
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
        whole = Layout.identity([n if isinstance(n, int) else None for n in bound])
        sizes = Emitter(builder).values(size for size in bound if not isinstance(size, int))
        buffer = buffer_for_join(builder, view, whole.as_type(view.value.type), sizes)
        corners[join] = Corners(buffer, bound, corner_layout(view, bound))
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
        size = builder.value("arith.maxsi", [size, builder.index(0)], index)
        sizes.append(builder.value("arith.minsi", [size, emitter.value(home.bound[axis])], index))
    has_succeeded = substitute(marker, builder, view, home.at(builder, sizes))
    assert has_succeeded
    view.value.set_type(bundle_type)
    replace_op(bundle, view.value)
