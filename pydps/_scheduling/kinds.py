"""The kinds of op that can be computed a tile at a time, and what a tile of each needs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

from pydps._scheduling.graph import Node, Use
from pydps._scheduling.windows import DROPPED, Span, Window, keeps_rank, whole_span

# An index into an operand: each loop in it with its positive factor. No loop means the index 0.
Index = tuple[tuple[int, int], ...]


@dataclass(eq=False, kw_only=True)
class Structured(Node):
    """A linalg op. If it starts from an old tensor, that is its last operand."""

    extents: tuple[int, ...]
    dynamic_loops: frozenset[int] = frozenset()
    indices: tuple[tuple[Index, ...], ...]
    # The loop along each axis of the result; None for an axis of size 1 that has none.
    result_loops: tuple[int | None, ...]
    has_start: bool
    ops_in_body: int
    # Whether a script may make it the root of a group.
    can_be_root: bool = True

    @cached_property
    def reductions(self) -> list[int]:
        """The loops that revisit an element, outermost first."""
        long = (n for n, size in enumerate(self.extents) if size > 1 or n in self.dynamic_loops)
        return [loop for loop in long if loop not in self.result_loops]

    @cached_property
    def arithmetic_per_element(self) -> int:
        return self.ops_in_body * prod(self.extents[loop] for loop in self.reductions)

    @property
    def is_in_order(self) -> bool:
        return not self.is_view or (self.is_elementwise_in(0) and self.operands[0].is_in_order)

    @cached_property
    def all_loops(self) -> Window:
        return tuple(whole_span(n, i in self.dynamic_loops) for i, n in enumerate(self.extents))

    def loops_for(self, window: Window) -> Window:
        spans = list(self.all_loops)
        for loop, span in zip(self.result_loops, window, strict=True):
            if loop is not None:
                spans[loop] = Span.fixed(span.start, 1) if DROPPED in span.history else span
        return tuple(spans)

    def result_of(self, loops: Window) -> Window:
        return tuple(whole_span(1) if n is None else loops[n] for n in self.result_loops)

    def demands(self, window: Window) -> Sequence[Window] | None:
        return self.demands_of(self.loops_for(window))

    def demands_of(self, loops: Window) -> Sequence[Window] | None:
        windows = []
        for operand, indices in zip(self.operands, self.indices, strict=True):
            spans = []
            for index, whole in zip(indices, operand.whole, strict=True):
                if (span := self._read_along(index, loops, whole)) is None:
                    return None
                spans.append(span)
            windows.append(tuple(spans))
        return windows

    def _read_along(self, index: Index, loops: Window, whole: Span) -> Span | None:
        if not index:
            return whole
        (loop, scale), *others = index
        if scale == 1 and not others:
            return whole if loops[loop] == self.all_loops[loop] else loops[loop]
        if self.is_tile and all(loops[loop] == self.all_loops[loop] for loop, _ in index):
            return whole
        terms = [loops[loop] for loop, _ in index]
        # For a loop of no iterations, MLIR would make a tile that is negative or too wide.
        if any(each.is_dynamic and each.loop is None for each in terms):
            return None
        span = _sum(index, loops)
        if span is None or (whole.is_dynamic and span.loop is not None):
            return None
        return span

    def is_elementwise_in(self, operand: int) -> bool:
        """Whether each element of the operand goes only into the same element of the result."""
        source = self.operands[operand]
        own = [i for i, n in zip(self.indices[operand], source.shape, strict=True) if n > 1]
        result = [((i, 1),) for i, n in zip(self.result_loops, self.shape, strict=True) if n > 1]
        return not self.reductions and own == result

    def use_of(self, operand: int) -> Use:
        if self.has_start:
            return Use.UPDATE if operand == len(self.operands) - 1 else Use.READ
        is_alike = self.operands[operand].element == self.element
        return Use.UPDATE if is_alike and self.is_elementwise_in(operand) else Use.READ


def _sum(index: Index, loops: Window) -> Span | None:
    moving = [term for term in index if loops[term[0]].loop is not None]
    if len(moving) > 1:
        return None
    main = moving[0] if moving else index[0]
    others = [(loops[loop], scale) for loop, scale in index if (loop, scale) != main]
    offset = sum(span.start * scale for span, scale in others)
    reach = sum((span.size - 1) * scale for span, scale in others)
    return loops[main[0]].stretched(main[1], offset, reach)


@dataclass(eq=False, kw_only=True)
class Pad(Node):
    low: tuple[int, ...]
    padded_axes: frozenset[int]

    def demands(self, window: Window) -> Sequence[Window] | None:
        spans = list(window)
        for axis in self.padded_axes:
            span, whole = window[axis], self.operands[0].whole[axis]
            inside = whole if span == self.whole[axis] else _unpadded(span, self.low[axis], whole)
            # The script drops the branch by which MLIR handles a tile of padding alone.
            is_unknown = inside is not whole and (whole.is_dynamic or span.is_open)
            if is_unknown or not inside.is_never_empty:
                return None
            spans[axis] = inside
        return [tuple(spans)] if keeps_rank(window) else None

    def use_of(self, operand: int) -> Use:
        return Use.PART


def _unpadded(span: Span, low: int, whole: Span) -> Span:
    floor, ceiling = max(span.floor - low, 0), min(span.ceiling - low, whole.size)
    if span.loop is None:
        return Span.fixed(floor, ceiling - floor)
    history = (*span.history, (span.start, span.size, low))
    return span._replace(
        start=span.start - low, floor=floor, ceiling=ceiling, is_dynamic=True, history=history
    )


@dataclass(eq=False, kw_only=True)
class Joined(Node):
    """A concat, or an insert of its first operand into its second.

    A seam is an axis along which the operands differ. A tile of a concat has all of its seam.
    """

    seams: frozenset[int]
    # For an insert: the offset and the stride along each axis.
    placement: tuple[tuple[int, int], ...] | None = None

    def demands(self, window: Window) -> Sequence[Window] | None:
        partial = {axis for axis in self.seams if window[axis] != self.whole[axis]}
        if not keeps_rank(window) or (partial and self.placement is None):
            return None
        windows = [
            [each.whole[n] if n in self.seams else span for n, span in enumerate(window)]
            for each in self.operands
        ]
        for axis in partial:
            assert self.placement is not None
            inserted = _inserted(window[axis], *self.placement[axis], self.operands[0].shape[axis])
            if inserted is None:
                return None
            windows[0][axis], windows[1][axis] = inserted, window[axis]
        return list(map(tuple, windows))

    def use_of(self, operand: int) -> Use:
        return Use.UPDATE if self.placement and operand else Use.PART


def _inserted(span: Span, offset: int, stride: int, count: int) -> Span | None:
    """Those of `count` inserted elements that a moving span holds."""
    if span.loop is None or span.is_open or span.step % stride:
        return None
    start, end, floor, ceiling = (
        -((offset - index) // stride)
        for index in (span.start, span.start + span.size, span.floor, span.ceiling)
    )
    history = (*span.history, (span.start, span.size, offset, stride))
    bounds = start, end - start, max(floor, 0), min(ceiling, count)
    found = Span(*bounds, span.loop, span.step // stride, span.trips, True, history)
    return found if found.is_never_empty else None


@dataclass(eq=False, kw_only=True)
class Slice(Node):
    """A slice with static offsets and unit strides."""

    offsets: tuple[int, ...]
    # The axis of the source behind each of its own.
    axes: tuple[int, ...]

    def demands(self, window: Window) -> Sequence[Window] | None:
        spans = [Span.fixed(offset, 1)._replace(history=(DROPPED,)) for offset in self.offsets]
        for axis, span in zip(self.axes, window, strict=True):
            is_open = span.is_dynamic and span.loop is None and not self.is_tile
            spans[axis] = (span.opened() if is_open else span).stretched(1, self.offsets[axis], 0)
        return [tuple(spans)]


@dataclass(eq=False, kw_only=True)
class Reshape(Node):
    """Each group of axes on the side that has more is one axis on the other."""

    groups: tuple[tuple[int, ...], ...]

    @property
    def expanded(self) -> Node:
        return max(self, self.operands[0], key=lambda node: len(node.shape))

    def long_axes(self, group: Sequence[int]) -> list[int]:
        return [n for n in group if self.expanded.shape[n] > 1]

    @cached_property
    def merges_axes(self) -> bool:
        return any(len(self.long_axes(group)) > 1 for group in self.groups)

    def demands(self, window: Window) -> Sequence[Window] | None:
        source, spans = self.operands[0], []
        if window == self.whole:
            return [source.whole]
        for number, group in enumerate(self.groups):
            if self.expanded is self:
                found = self._merged(window, group, source.whole[number])
            else:
                found = self._split(window[number], group, self.whole[number])
            if found is None:
                return None
            spans += found
        return [tuple(spans)] if keeps_rank(window) else None

    def _merged(self, window: Window, group: Sequence[int], whole: Span) -> list[Span] | None:
        partial = [axis for axis in group if window[axis] != self.whole[axis]]
        if not partial:
            return [whole]
        outer, *inner = self.long_axes(group) or group
        if partial != [outer] or not self.dynamic.isdisjoint(inner):
            return None
        sizes = tuple(self.shape[axis] for axis in inner)
        span = window[outer].stretched(prod(sizes), 0, prod(sizes) - 1)
        is_opaque = sizes and span.loop is not None
        return [span._replace(history=(*span.history, sizes)) if is_opaque else span]

    def _split(self, span: Span, group: Sequence[int], whole: Span) -> list[Span] | None:
        source = self.operands[0]
        spans = [source.whole[axis] for axis in group]
        # Of a dynamic product, neither MLIR nor a pattern can tell that it is whole.
        if span.is_dynamic and len(self.long_axes(group)) > 1:
            return None
        if span == whole:
            return spans
        if not self.long_axes(group):
            return None
        outer, *inner = self.long_axes(group)
        sizes = tuple(source.shape[axis] for axis in inner)
        if sizes:
            unit, numbers = prod(sizes), (*span[:4], span.step)
            is_aligned = not any(number % unit for number in numbers)
            if span.loop is None or not (is_aligned and source.dynamic.isdisjoint(inner)):
                return None
            *bounds, step = (number // unit for number in numbers)
            cancels = span.history[-1:] == (sizes,)
            history = span.history[:-1] if cancels else (*span.history, ("split", sizes))
            start, size, floor, ceiling = bounds
            span = Span(start, size, floor, ceiling, span.loop, step, span.trips, False, history)
        spans[group.index(outer)] = span
        return spans
