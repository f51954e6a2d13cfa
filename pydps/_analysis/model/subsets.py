"""Sets of elements of one buffer.

A subset narrows the whole buffer level by level. A level reads the elements left so far, in
row-major order, as an array of the shape `frame`, and keeps a box of it. Slices of slices compose
into one level; only a slice of a reshape needs another. Steps are positive, so two views of the
same subset agree element by element, whatever their shapes.

Every test errs on the safe side: False means "not proved".
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from math import gcd, prod
from typing import NamedTuple

from pydps._analysis.model.symbolic import Expr, Linear, at_most


class Span(NamedTuple):
    """`size` indices along one axis, from `start` and `step` apart."""

    start: Expr
    size: Expr
    step: int = 1

    @property
    def last(self) -> Expr:
        return self.start + (self.size - 1) * self.step


class Level(NamedTuple):
    """A box of the array of shape `frame`."""

    frame: tuple[Expr, ...]
    box: tuple[Span, ...]

    @staticmethod
    def whole(frame: tuple[Expr, ...]) -> Level:
        return Level(frame, tuple(Span(0, size) for size in frame))


Subset = tuple[Level, ...]
WHOLE: Subset = ()


def squeezed(shape: Sequence[Expr]) -> tuple[Expr, ...]:
    return tuple(size for size in shape if size != 1)


def narrowed(subset: Subset, shape: Sequence[Expr], box: Sequence[Span]) -> Subset | None:
    """A box of `subset` read as `shape`; None if a unit axis may be sliced to nothing."""
    if any(size == 1 and span.size != 1 for size, span in zip(shape, box, strict=True)):
        return None
    frame = squeezed(shape)
    spans = [_canonical(span) for size, span in zip(shape, box, strict=True) if size != 1]
    if Level(frame, tuple(spans)) == Level.whole(frame):
        return subset
    if subset and squeezed([span.size for span in subset[-1].box]) == frame:
        inner = iter(spans)
        composed = [o if o.size == 1 else _within(o, next(inner)) for o in subset[-1].box]
        return (*subset[:-1], Level(subset[-1].frame, tuple(composed)))
    return (*subset, Level(frame, tuple(spans)))


def _canonical(span: Span) -> Span:
    return Span(span.start, 1) if span.size == 1 else span


def _within(outer: Span, inner: Span) -> Span:
    start = outer.start + inner.start * outer.step
    return _canonical(Span(start, inner.size, outer.step * inner.step))


def nested(outer: Subset, inner: Subset) -> Subset:
    """Where the part `inner` of a buffer lies once the buffer is placed at `outer`."""
    if not inner:
        return outer
    first = narrowed(outer, inner[0].frame, inner[0].box)
    assert first is not None  # Frames have no unit axes.
    return first + inner[1:]


def numbers_in(subset: Subset) -> Iterator[Expr]:
    for frame, box in subset:
        yield from frame
        for span in box:
            yield from span[:2]


def is_static(subset: Subset) -> bool:
    return all(isinstance(number, int) for number in numbers_in(subset))


def rewritten(subset: Subset, replace: Callable[[Expr], Expr]) -> Subset:
    return tuple(
        Level(
            tuple(map(replace, frame)),
            tuple(Span(replace(span.start), replace(span.size), span.step) for span in box),
        )
        for frame, box in subset
    )


def are_disjoint(left: Subset, right: Subset) -> bool:
    for levels in zip(left, right, strict=False):
        aligned = _in_one_frame(*levels)
        if aligned is None:
            first, second = map(flat_span, levels)
            return first is not None and second is not None and _spans_miss(first, second)
        if aligned[0] != aligned[1]:
            return any(map(_spans_miss, aligned[0].box, aligned[1].box))
    return False


def _spans_miss(left: Span, right: Span) -> bool:
    if at_most(left.last + 1, right.start) or at_most(right.last + 1, left.start):
        return True
    # They may interleave, as the even and the odd elements do.
    distance = left.start - right.start
    periods = [span.step for span in (left, right) if span.size != 1]
    if isinstance(distance, Linear):
        periods += [coefficient for _, coefficient in distance.terms]
        distance = distance.constant
    period = gcd(*periods)
    return period > 1 and distance % period != 0


def covers(outer: Subset, inner: Subset) -> bool:
    if len(outer) > len(inner):
        return False
    for depth, levels in enumerate(zip(outer, inner, strict=False), start=1):
        aligned = _in_one_frame(*levels)
        if aligned is None:
            return False
        if aligned[0] != aligned[1]:
            return depth == len(outer) and all(map(_span_covers, aligned[0].box, aligned[1].box))
    return True


def _span_covers(outer: Span, inner: Span) -> bool:
    shift = inner.start - outer.start
    on_grid = outer.step == 1 or (
        isinstance(shift, int)
        and shift % outer.step == 0
        and (inner.size == 1 or inner.step % outer.step == 0)
    )
    return on_grid and at_most(outer.start, inner.start) and at_most(inner.last, outer.last)


def are_same(left: Subset, right: Subset) -> bool:
    return left == right or (covers(left, right) and covers(right, left))


def without(subset: Subset, cut: Subset) -> list[Subset]:
    """Subsets that together hold at least those elements of `subset` that are not in `cut`."""
    if covers(cut, subset):
        return []
    prefix = cut[:-1]
    if len(subset) > len(cut) or subset[: len(prefix)] != prefix or are_disjoint(subset, cut):
        return [subset]
    own = subset[-1] if len(subset) == len(cut) else Level.whole(cut[-1].frame)
    aligned = _in_one_frame(own, cut[-1])
    if aligned is None:
        return [subset]
    (frame, box), (_, hole) = aligned
    pieces, rest = [], list(box)
    for axis, (span, gap) in enumerate(zip(box, hole, strict=True)):
        if _span_covers(gap, span):
            continue
        if span.step != 1 or gap.step != 1:
            return [subset]
        for start, end in ((span.start, gap.start), (gap.last + 1, span.last + 1)):
            if not at_most(end, start):
                piece = (*rest[:axis], Span(start, end - start), *rest[axis + 1 :])
                pieces.append((*prefix, Level(frame, piece)))
        rest[axis] = gap
    return pieces


def _in_one_frame(left: Level, right: Level) -> tuple[Level, Level] | None:
    if left.frame == right.frame:
        return left, right
    if moved := _reframed(right, left.frame):
        return left, moved
    moved = _reframed(left, right.frame)
    return (moved, right) if moved else None


def _integers(numbers: Sequence[Expr]) -> list[int] | None:
    integers = [number for number in numbers if isinstance(number, int)]
    return integers if len(integers) == len(numbers) else None


def flat_span(level: Level) -> Span | None:
    """The range of row-major positions around a box in a static frame."""
    frame = _integers(level.frame)
    if frame is None:
        return None
    first: Expr = 0
    last: Expr = 0
    for size, span in zip(frame, level.box, strict=True):
        first, last = first * size + span.start, last * size + span.last
    return Span(first, last - first + 1)


def _reframed(level: Level, frame: tuple[Expr, ...]) -> Level | None:
    """A static, contiguous box as a box of another frame, if it is one there."""
    hull, sizes = flat_span(level), _integers(frame)
    own_sizes = _integers([span.size for span in level.box])
    if hull is None or sizes is None or own_sizes is None or not isinstance(hull.start, int):
        return None
    start, count = hull.start, prod(own_sizes)
    if hull.size != count or count <= 0 or 0 in sizes:
        return None
    box = []
    for size in reversed(sizes):
        if start % size == 0 and count % size == 0:
            box.append(Span(0, size))
            count //= size
        elif start % size + count <= size:
            box.append(Span(start % size, count))
            count = 1
        else:
            return None
        start //= size
    return Level(frame, tuple(reversed(box))) if count == 1 else None
