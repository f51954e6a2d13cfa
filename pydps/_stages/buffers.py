"""Builds the allocations and copies that stages introduce, for later stages to remove."""

from __future__ import annotations

from collections.abc import Container, Sequence

from mlir import ir

from pydps._analysis.ledger import Ledger
from pydps._analysis.model import View
from pydps._analysis.routes import retyping
from pydps._mlir.elements import DataLayout
from pydps._mlir.layouts import Layout, plain_type, window_attributes
from pydps._mlir.ops import DYNAMIC, Builder, address_of, after_definition, integer
from pydps._stages.marks import Marks

# What One-Shot Bufferize gives its own allocations.
_ALIGNMENT = 64


def new_buffer(
    ledger: Ledger,
    builder: Builder,
    like: ir.Type,
    sizes: Sequence[ir.Value],
    alignment: int = _ALIGNMENT,
) -> ir.Value:
    alignment = max(alignment, _ALIGNMENT, DataLayout({}).needed_alignment(like.element_type))
    buffer = builder.alloc(plain_type(like), sizes, alignment=integer(alignment))
    ledger.introduced.add(address_of(buffer.owner.operation))
    return buffer


def new_copy(ledger: Ledger, builder: Builder, source: ir.Value, target: ir.Value) -> None:
    ledger.introduced.add(address_of(builder.copy(source, target)))


def snapshot(ledger: Ledger, builder: Builder, source: ir.Value, like: ir.Type) -> ir.Value:
    """A new buffer of the shape of `like`, holding what `source` holds now."""
    buffer = new_buffer(ledger, builder, like, builder.dynamic_sizes(source, like))
    new_copy(ledger, builder, source, buffer)
    return buffer


def new_tag(ledger: Ledger, value: ir.Value) -> ir.Operation:
    """An op that no scan sees, and that keeps naming `value` when the op behind it is rebuilt."""
    tag = Builder(after_definition(value), value.location).placeholder(value.type, value)
    ledger.retired.add(address_of(tag))
    return tag


def erase_tags(ledger: Ledger, values: Container[ir.Value] | None = None) -> None:
    """Those on `values`, or all."""
    on_joins = [ledger.reference_tags, ledger.owner_tags]
    for tags in on_joins if values is not None else [*on_joins, ledger.result_tags]:
        remaining = []
        for tag in tags:
            if values is None or tag.operands[0] in values:
                ledger.retired.discard(address_of(tag))
                tag.erase()
            else:
                remaining.append(tag)
        tags[:] = remaining


def copy_as(ledger: Ledger, builder: Builder, buffer: ir.Value, type_: ir.Type) -> ir.Value:
    """A new buffer of just that type, holding what `buffer` holds now."""
    layout = Layout.of(type_)
    if layout and Layout.identity(layout.shape).implies(layout):
        return builder.cast(snapshot(ledger, builder, buffer, type_), type_)
    sizes = builder.dynamic_sizes(buffer, type_)
    copy = padded_buffer(ledger, builder, type_, sizes) if layout else builder.alloc(type_, sizes)
    new_copy(ledger, builder, buffer, copy)
    return copy


def copy_of(ledger: Ledger, builder: Builder, buffer: ir.Value) -> ir.Value:
    return copy_as(ledger, builder, buffer, buffer.type)


def substitute(marks: Marks, builder: Builder, view: View, buffer: ir.Value) -> bool:
    """Put `buffer` in the place of `view`, if its users can take that."""
    layout = Layout.of(buffer.type)
    if layout is None or view.layout is None:
        return False
    changes = retyping(view, layout) if layout.shape == view.layout.shape else None
    if isinstance(changes, list):
        view.value.replace_all_uses_with(buffer)
        for child, new in changes[1:]:
            child.value = marks.give_type(child.value, new.as_type(child.value.type))
    elif layout.implies(view.layout):
        view.value.replace_all_uses_with(builder.cast(buffer, view.value.type))
    else:
        return False
    return True


def padded_buffer(
    ledger: Ledger, builder: Builder, type_: ir.Type, dynamic_sizes: Sequence[ir.Value]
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
    flat = new_buffer(ledger, builder, Layout.identity([None]).as_type(type_), [extent])
    offsets = [builder.index(0)] if layout.offset is None else []
    strides = [dynamic_strides[axis] for axis in sorted(dynamic_strides)]
    window = window_attributes([layout.offset], layout.shape, layout.strides)
    operands = [flat, *offsets, *dynamic_sizes, *strides]
    return builder.value("memref.reinterpret_cast", operands, type_, **window)
