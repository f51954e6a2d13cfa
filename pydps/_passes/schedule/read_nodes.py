"""Reads one tensor op as a node of the scheduler. What is not known here cannot be tiled."""

from collections.abc import Callable, Sequence
from typing import Any

from mlir import ir

from pydps._analysis.ops.chains import is_structured
from pydps._analysis.ops.effects import only_computes
from pydps._graphs import post_order
from pydps._mlir.indexing import indexing_maps, indices_of, is_one_loop
from pydps._mlir.ops import (
    DYNAMIC,
    body,
    constant_of,
    defining_op,
    is_tensor,
    is_used,
    nested_ops,
    reassociation_of,
    shape_of,
    static_window,
    terminator_of,
)
from pydps._passes.bufferize.pads_and_concats import has_one_padding
from pydps._passes.schedule.exact_ops import is_exact_insert, is_exact_structured
from pydps._scheduling.graph import Node
from pydps._scheduling.kinds import Index, Joined, Pad, Reshape, Slice, Structured
from pydps._scheduling.traits import is_given

# The fields that every node has.
Common = dict[str, Any]
_NO_ARITHMETIC = ("arith.constant", "linalg.index", "linalg.yield", "scf.yield")
_ALLOWED_IN_A_BODY = ("cf.assert", "scf.if", "tensor.extract")


def read_node(op: ir.Operation, common: Common) -> Node | None:
    reader = _read_structured if is_structured(op) else _READERS.get(op.name)
    return reader(op, common) if reader else None


def _read_structured(op: ir.Operation, common: Common) -> Node | None:
    """Its first result. Any other must be unused, like the indices that come with a maximum."""
    inner, first_output = nested_ops(op)[1:], len(op.operands) - len(op.results)
    maps = indexing_maps(op)
    values = list(op.operands)
    if (
        maps is None
        or (indices := indices_of(maps)) is None
        or any(map(is_used, list(op.results)[1:]))
        or not all(only_computes(each) or each.name in _ALLOWED_IN_A_BODY for each in inner)
        or not all(is_tensor(v.type) or not isinstance(v.type, ir.ShapedType) for v in values)
        # Tiling shifts a `linalg.index`, which is lost if the body is implicit and so not printed.
        or (op.name != "linalg.generic" and any(each.name == "linalg.index" for each in inner))
        # Tiling would hide that the result is to be computed in an argument.
        or any(defining_op(output) is None for output in values[first_output:])
    ):
        return None
    extents = _extents(maps[0].value.n_dims, values, indices)
    result_loops = _loops_along(indices[first_output], op.results[0].type.shape)
    if extents is None or result_loops is None or not is_exact_structured(op, extents):
        return None
    arguments = list(body(op).arguments)
    if any(map(is_used, arguments[first_output + 1 :])) and _feeds_first_result(op):
        return None
    reads_start = first_output < len(arguments) and is_used(arguments[first_output])
    has_start = reads_start or any(n not in result_loops and e != 1 for n, e in enumerate(extents))
    tensors = [n for n in range(first_output + has_start) if is_tensor(values[n].type)]
    accesses = [indices[n] for n, value in enumerate(values) if is_tensor(value.type)]
    overwritten = _overwritten(list(zip(common["operands"], accesses, strict=True)), len(tensors))
    fields: Common = common | {
        "operands": common["operands"][: len(tensors)],
        "captured": (*common["captured"], *overwritten),
        "is_pinned": any(each.name == "cf.assert" for each in inner),
    }
    nominal = {
        index[0][0]: size
        for n, node in zip(tensors, fields["operands"], strict=True)
        for index, size in zip(indices[n], node.shape, strict=True)
        if is_one_loop(index)
    } | dict(zip(result_loops, common["shape"], strict=True))
    return Structured(
        **fields,
        extents=tuple(nominal.get(n, 2) if e == DYNAMIC else e for n, e in enumerate(extents)),
        dynamic_loops=frozenset(n for n, extent in enumerate(extents) if extent == DYNAMIC),
        indices=tuple(indices[n] for n in tensors),
        result_loops=result_loops,
        has_start=has_start,
        ops_in_body=sum(each.name not in _NO_ARITHMETIC for each in inner),
        can_be_root=len(op.results) == 1,
    )


def _overwritten(accesses: Sequence[tuple[Node, object]], read_count: int) -> list[Node]:
    """The computed tensors that are outputs, and are not read. Tiling slices them all the same."""
    read, unread = accesses[:read_count], accesses[read_count:]
    nodes = (node for node, indices in unread if (node, indices) not in read)
    return [node for node in nodes if not (is_given(node) or node.is_uniform)]


def _feeds_first_result(op: ir.Operation) -> bool:
    """Whether the first result depends on what another starts from, which the graph leaves out."""
    block = body(op)
    others = set(list(block.arguments)[len(op.operands) - len(op.results) + 1 :])

    def sources(value: ir.Value) -> list[ir.Value]:
        maker = defining_op(value)
        return [] if maker is None else [v for each in nested_ops(maker) for v in each.operands]

    return not others.isdisjoint(post_order([terminator_of(block).operands[0]], sources))


def _extents(
    count: int, operands: Sequence[ir.Value], indices: Sequence[Sequence[Index]]
) -> list[int] | None:
    extents: dict[int, int] = {}
    for value, along in zip(operands, indices, strict=True):
        for index, size in zip(along, shape_of(value.type), strict=True):
            if is_one_loop(index):
                extents[index[0][0]] = max(size, extents.get(index[0][0], DYNAMIC))
    return [extents[n] for n in range(count)] if len(extents) == count else None


def _loops_along(indices: Sequence[Index], shape: Sequence[int]) -> tuple[int | None, ...] | None:
    """The loop behind each axis of a result, if they are distinct and write all of it."""
    pairs = zip(indices, shape, strict=True)
    if not all(is_one_loop(index) or (not index and size == 1) for index, size in pairs):
        return None
    loops = [index[0][0] for index in indices if index]
    is_distinct = len(set(loops)) == len(loops)
    return tuple(index[0][0] if index else None for index in indices) if is_distinct else None


def _read_pad(op: ir.Operation, common: Common) -> Node | None:
    given = [constant_of(value) for value in list(op.operands)[1:]]
    low, high = (
        [given.pop(0) if n == DYNAMIC else n for n in op.attributes[f"static_{side}"]]
        for side in ("low", "high")
    )
    amounts = [n for n in (*low, *high) if n is not None and n >= 0]
    is_usual = len(amounts) == 2 * len(low) and "nofold" not in op.attributes
    if (
        not (is_usual and has_one_padding(op) and not has_own_constant(op))
        or common["dynamic"] != common["operands"][0].dynamic
        # No trial could prove that such an axis is not empty.
        or any(low[axis] or high[axis] for axis in common["dynamic"])
    ):
        return None
    padded = frozenset(axis for axis, sides in enumerate(zip(low, high, strict=True)) if any(sides))
    return Pad(**common, low=tuple(amounts[: len(low)]), padded_axes=padded) if padded else None


def has_own_constant(op: ir.Operation) -> bool:
    """Whether it is a pad with ops in its body. MLIR would use their results outside it."""
    return op.name == "tensor.pad" and len(body(op).operations) > 1


def _read_concat(op: ir.Operation, common: Common) -> Node | None:
    seam = op.attributes["dim"].value
    is_alike = all(part.dynamic == common["dynamic"] for part in common["operands"])
    is_known = is_alike and seam not in common["dynamic"]
    return Joined(**common, seams=frozenset([seam])) if is_known else None


def _read_insert(op: ir.Operation, common: Common) -> Node | None:
    offsets, sizes, strides = static_window(op)
    shape = op.result.type.shape
    if DYNAMIC in (*offsets, *sizes, *strides, *shape) or op.operands[0].type.shape != sizes:
        return None
    if not is_exact_insert(op):
        return None
    placement = tuple(zip(offsets, strides, strict=True))
    seams = [n for n, size in enumerate(shape) if (sizes[n], placement[n]) != (size, (0, 1))]
    return Joined(**common, seams=frozenset(seams), placement=placement) if seams else None


def _read_slice(op: ir.Operation, common: Common) -> Node | None:
    offsets, sizes, strides = static_window(op)
    if DYNAMIC in offsets or any(stride != 1 for stride in strides):
        return None
    # MLIR drops the first axes of size 1 that it can.
    axes, shape = list[int](), list(op.result.type.shape)
    for axis, size in reversed(list(enumerate(sizes))):
        if shape and shape[-1] == size:
            shape.pop()
            axes.insert(0, axis)
    return Slice(**common, offsets=tuple(offsets), axes=tuple(axes))


def _read_reshape(op: ir.Operation, common: Common) -> Node | None:
    groups = tuple(map(tuple, reassociation_of(op)))
    return Reshape(**common, groups=groups) if groups else None


_READERS: dict[str, Callable[[ir.Operation, Common], Node | None]] = {
    "tensor.collapse_shape": _read_reshape,
    "tensor.concat": _read_concat,
    "tensor.expand_shape": _read_reshape,
    "tensor.extract_slice": _read_slice,
    "tensor.insert_slice": _read_insert,
    "tensor.pad": _read_pad,
}
