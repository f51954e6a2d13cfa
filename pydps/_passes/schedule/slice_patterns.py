"""What the templates need to know to move a slice up through an op, where MLIR has no pattern."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pydps._passes.schedule.read_graphs import Numbering
from pydps._scheduling.graph import Node
from pydps._scheduling.groups import Member
from pydps._scheduling.kinds import Joined, Pad, Reshape
from pydps._scheduling.windows import Span, Window


class Cut(NamedTuple):
    """A `tensor.extract_slice`. A dynamic number is the name of a variable of the pattern."""

    source: str
    type: str
    offsets: tuple[int | str, ...]
    sizes: tuple[int | str, ...]


class SlicePattern(NamedTuple):
    """A slice of the result of an op, and the slices of its operands that give the same."""

    kind: str
    matched: Cut
    made: tuple[Cut, ...]
    details: tuple[object, ...] = ()


class Reader(NamedTuple):
    """How a pattern finds the tile of a linalg op, and a slice among its operands."""

    tag: int | None
    operand: int
    operand_count: int


def patterns_for(member: Member, numbering: Numbering) -> Iterator[SlicePattern]:
    node = member.node
    for window in member.cut_windows:
        if detour := member.detour:
            readers = (_reader(each, node, numbering) for each in detour[:2])
            yield _from_detour(node, window, member.windows[0], (*readers, detour.is_wide_first))
        else:
            yield _from_wider(node, window, member.windows[0])
    for window in (window for window in member.windows if window != node.whole):
        demands = node.demands(window) or ()
        if isinstance(node, Joined):
            yield _through_join(node, window, demands)
        elif isinstance(node, Reshape) and node.expanded is not node:
            yield from _through_collapse(node, window, demands[0])


def _from_wider(node: Node, window: Window, wide: Window) -> SlicePattern:
    narrow, outer = _cut(node, window), _cut(node, wide)
    offsets = tuple(own.start - other.start for own, other in zip(window, wide, strict=True))
    return SlicePattern(
        "widen", narrow, (outer, Cut(outer.type, narrow.type, offsets, narrow.sizes))
    )


def _reader(user: Node, source: Node, numbering: Numbering) -> Reader | None:
    """None for a pad, whose tiles lose its tag."""
    if isinstance(user, Pad):
        return None
    assert user.op is not None and source.op is not None
    operands = list(numbering.op(user.op).operands)
    return Reader(user.op, operands.index(numbering.op(source.op).result), len(operands))


def _from_detour(
    node: Node, window: Window, wide: Window, details: tuple[object, ...]
) -> SlicePattern:
    narrow, outer = _cut(node, window), _cut(node, wide, range(len(wide), 2 * len(wide)))
    offsets = tuple(0 if span.loop is None else f"inside{n}.0" for n, span in enumerate(window))
    inner = Cut(outer.type, narrow.type, offsets, narrow.sizes)
    return SlicePattern("detour", narrow, (outer, inner), details)


def _through_join(node: Joined, window: Window, demands: Sequence[Window]) -> SlicePattern:
    cuts = tuple(map(_cut, node.operands, demands))
    if node.placement is None:
        return SlicePattern("concat", _cut(node, window), cuts, tuple(node.seams))
    # Along a seam that the tile moves along, the pattern works out which elements it gets.
    moving = tuple(
        (axis, *node.placement[axis], node.operands[0].shape[axis])
        for axis in sorted(node.seams)
        if window[axis].loop is not None
    )
    axes, source = {axis for axis, *_ in moving}, cuts[0]
    offsets = tuple(f"first{n}.0" if n in axes else at for n, at in enumerate(source.offsets))
    sizes = tuple(f"count{n}.0" if n in axes else size for n, size in enumerate(source.sizes))
    starts, strides = zip(*node.placement, strict=True)
    places = tuple(f"place{n}.0" if n in axes else start for n, start in enumerate(starts))
    made = source._replace(offsets=offsets, sizes=sizes), cuts[1]
    return SlicePattern("insert", _cut(node, window), made, (starts, strides, places, moving))


def _through_collapse(node: Reshape, window: Window, demand: Window) -> Iterator[SlicePattern]:
    """MLIR cannot tell that a moving window is a whole number of rows of the source."""
    source, names, splits = node.operands[0], [], []
    for number, group in enumerate(node.groups):
        inner = (node.long_axes(group) or group)[1:]
        names += [number] * len(group)
        if inner and window[number].loop is not None:
            splits.append((number, tuple(source.shape[axis] for axis in inner)))
    if splits:
        cut = _cut(source, demand, names)
        renamed = {f"offset{number}": f"split{number}.0" for number, _ in splits}
        cut = cut._replace(offsets=tuple(renamed.get(str(each), each) for each in cut.offsets))
        yield SlicePattern("collapse", _cut(node, window), (cut,), (node.groups, tuple(splits)))


def _cut(node: Node, window: Window, names: Sequence[int] = range(64)) -> Cut:
    named = list(zip(names, window, strict=False))
    return Cut(
        _type(node.whole, node.element),
        _type(window, node.element),
        tuple(span.start if span.loop is None else f"offset{n}" for n, span in named),
        tuple(f"size{n}" if span.is_dynamic else span.size for n, span in named),
    )


def _type(spans: Sequence[Span], element: str) -> str:
    sizes = ("?x" if span.is_dynamic else f"{span.size}x" for span in spans)
    return f"tensor<{''.join(sizes)}{element}>"
