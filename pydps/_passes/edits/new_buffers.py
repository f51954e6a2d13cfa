"""Builds the allocations and copies that passes introduce, for later passes to remove.

Outside the default memory space a buffer is freed only if that is promised. A copy always is.
A buffer that stands for one of the input's is freed if that one was.
"""

from collections.abc import Sequence

from mlir import ir

from pydps._analysis.model.storage import View
from pydps._analysis.ops.annotations import INTRODUCED, needs_free
from pydps._analysis.ops.tensor_values import ALLOC_TENSOR
from pydps._analysis.placement.view_paths import retyping
from pydps._mlir.building import Builder, integer
from pydps._mlir.elements import DataLayout
from pydps._mlir.layouts import Layout, plain_type, window_attributes
from pydps._mlir.ops import DYNAMIC
from pydps._passes.edits.annotate import annotate, promise_free
from pydps._passes.edits.marker import Marker

# What One-Shot Bufferize gives its own allocations.
_ALIGNMENT = 64


def new_buffer(
    builder: Builder, like: ir.Type, sizes: Sequence[ir.Value], alignment: int = _ALIGNMENT
) -> ir.Value:
    alignment = max(alignment, _ALIGNMENT, DataLayout({}).needed_alignment(like.element_type))
    buffer = builder.alloc(plain_type(like), sizes, alignment=integer(alignment))
    annotate(buffer.owner.operation, INTRODUCED)
    return buffer


def buffer_for_join(
    builder: Builder, receiver: View, like: ir.Type, sizes: Sequence[ir.Value]
) -> ir.Value:
    """A new buffer that is aligned and freed as those are that `receiver` may be."""
    lineage = receiver.storage.lineage()
    buffer = new_buffer(builder, like, sizes, max(storage.alignment for storage in lineage))
    if is_freed(receiver):
        promise_free(buffer)
    return buffer


def is_freed(view: View) -> bool:
    """Whether a buffer that it may be gets a free. Outside the default space, not all do."""
    return any(each.frees or needs_free(each.view.value) for each in view.storage.lineage())


def new_copy(builder: Builder, source: ir.Value, target: ir.Value) -> None:
    annotate(builder.copy(source, target), INTRODUCED)


def snapshot(builder: Builder, source: ir.Value, like: ir.Type) -> ir.Value:
    """A new buffer of the shape of `like`, holding what `source` holds now."""
    buffer = new_buffer(builder, like, builder.dynamic_sizes(source, like))
    promise_free(buffer)
    new_copy(builder, source, buffer)
    return buffer


def copy_as(builder: Builder, buffer: ir.Value, type_: ir.Type) -> ir.Value:
    """A new buffer of just that type, holding what `buffer` holds now."""
    layout = Layout.of(type_)
    if layout and Layout.identity(layout.shape).implies(layout):
        return builder.cast(snapshot(builder, buffer, type_), type_)
    sizes = builder.dynamic_sizes(buffer, type_)
    if layout:
        copy = padded_buffer(builder, type_, sizes, needs_a_free=True)
    else:
        promise_free(copy := builder.alloc(type_, sizes))
    new_copy(builder, buffer, copy)
    return copy


def copy_of(builder: Builder, buffer: ir.Value) -> ir.Value:
    return copy_as(builder, buffer, buffer.type)


def substitute(marker: Marker, builder: Builder, view: View, buffer: ir.Value) -> bool:
    """Put `buffer` in the place of `view`, if its users can take that."""
    layout = Layout.of(buffer.type)
    if layout is None or view.layout is None:
        return False
    retyped = retyping(view, layout) if layout.shape == view.layout.shape else None
    if retyped and not retyped.blocker:
        view.value.replace_all_uses_with(buffer)
        for child, new in retyped.changes[1:]:
            child.value = marker.give_type(child.value, new.as_type(child.value.type))
    elif layout.implies(view.layout):
        view.value.replace_all_uses_with(builder.cast(buffer, view.value.type))
    else:
        return False
    return True


def padded_buffer(
    builder: Builder, type_: ir.Type, dynamic_sizes: Sequence[ir.Value], *, needs_a_free: bool
) -> ir.Value:
    """A new buffer with the gaps that the layout of `type_` has."""
    layout, index = Layout.of(type_), ir.IndexType.get()
    assert layout is not None
    given = iter(dynamic_sizes)
    sizes = [next(given) if size == DYNAMIC else builder.index(size) for size in type_.shape]
    extent, dynamic_strides = builder.index((layout.offset or 0) + 1), {}
    # An axis whose stride is open gets one that steps over all the axes placed so far.
    for axis in sorted(range(type_.rank), key=lambda axis: (layout.strides[axis] is None, -axis)):
        stride = layout.strides[axis]
        if stride is None:
            dynamic_strides[axis] = extent
        step = extent if stride is None else builder.index(stride)
        span = builder.value("arith.muli", [sizes[axis], step], index)
        extent = builder.value("arith.addi", [extent, span], index)
    flat = new_buffer(builder, Layout.identity([None]).as_type(type_), [extent])
    if needs_a_free:
        promise_free(flat)
    offsets = [builder.index(0)] if layout.offset is None else []
    strides = [dynamic_strides[axis] for axis in sorted(dynamic_strides)]
    window = window_attributes([layout.offset], layout.shape, layout.strides)
    operands = [flat, *offsets, *dynamic_sizes, *strides]
    return builder.value("memref.reinterpret_cast", operands, type_, **window)


def tensor_copy(builder: Builder, tensor: ir.Value) -> ir.Value:
    """A tensor with the same contents, which is sure to get a buffer of its own."""
    segments = ir.DenseI32ArrayAttr.get([0, 1, 0])
    return builder.value(ALLOC_TENSOR, [tensor], tensor.type, operandSegmentSizes=segments)
