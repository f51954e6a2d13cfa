"""Where a view lies, as far as its chain of view ops tells.

The workspace has been planned by now, so views of one buffer are told apart by their bytes.
"""

from typing import NamedTuple

from mlir import ir

from pydps._mlir.elements import DataLayout
from pydps._mlir.layouts import Layout
from pydps._mlir.ops import constant_of, defining_op

# Each has the first element of its source.
_RESHAPES = ("memref.cast", "memref.collapse_shape", "memref.expand_shape", "memref.transpose")
_PARTS = (*_RESHAPES, "memref.subview")
# A type's offset counts from the same byte before and after each of these.
_SAME_BASE = (*_PARTS, "memref.assume_alignment", "memref.reinterpret_cast")
# What a root is. One that is its own overlaps no other whose kind is known.
_KINDS = {"memref.alloc": "own", "memref.alloca": "own", "memref.get_global": "global"}


class Place(NamedTuple):
    root: ir.Value
    # The bytes of the root that it lies within, if they are known.
    span: range | None


def unreshaped(view: ir.Value) -> ir.Value:
    """The first of the views that are known to start with the same element as this one."""
    while (op := defining_op(view)) is not None and op.name in _RESHAPES:
        view = op.operands[0]
    return view


def start_of(view: ir.Value, data_layout: DataLayout) -> tuple[ir.Value, int | None]:
    """The root of a view, and the byte of it at which the view's first element lies."""
    layout, size = Layout.of(view.type), data_layout.size(view.type.element_type)
    start = layout.offset * size if layout and layout.offset is not None and size else None
    while (op := defining_op(view)) is not None and op.name in (*_SAME_BASE, "memref.view"):
        if op.name == "memref.view":
            shift = constant_of(op.operands[1])
            start = None if start is None or shift is None else start + shift
        view = op.operands[0]
    return view, start


def place_of(view: ir.Value, data_layout: DataLayout) -> Place:
    while True:
        root, start = start_of(view, data_layout)
        length = _length(view.type, data_layout)
        if start is not None and length is not None:
            return Place(root, range(start, start + length))
        if (op := defining_op(view)) is None or op.name not in _PARTS:
            return Place(root, None)
        view = op.operands[0]


def _length(type_: ir.Type, data_layout: DataLayout) -> int | None:
    layout, element_bytes = Layout.of(type_), data_layout.size(type_.element_type)
    if layout is None or element_bytes is None:
        return None
    elements = 1
    for size, stride in zip(layout.shape, layout.strides, strict=True):
        if size is None or stride is None or stride < 0:
            return None
        elements += max(size - 1, 0) * stride
    return elements * element_bytes


def are_apart(first: Place, second: Place, exclusive: frozenset[ir.Value]) -> bool:
    """Whether they are known to share no byte. `exclusive` arguments overlap no other root."""
    roots = [_identity(each.root) for each in (first, second)]
    if roots[0] == roots[1]:
        these, those = first.span, second.span
        return bool(these and those and (these.stop <= those.start or those.stop <= these.start))
    kinds = [_kind(each.root, exclusive) for each in (first, second)]
    return "unknown" not in kinds and ("own" in kinds or kinds == ["global", "global"])


def _identity(root: ir.Value) -> object:
    op = defining_op(root)
    return (
        op.attributes["name"].value
        if op is not None and op.name == "memref.get_global"
        else (root,)
    )


def _kind(root: ir.Value, exclusive: frozenset[ir.Value]) -> str:
    op = defining_op(root)
    if op is None:
        is_argument = root.owner.owner.operation.name == "func.func" and _is_entry(root.owner)
        return "own" if root in exclusive else "argument" if is_argument else "unknown"
    return _KINDS.get(op.name, "unknown")


def _is_entry(block: ir.Block) -> bool:
    return bool(block == block.region.blocks[0])
