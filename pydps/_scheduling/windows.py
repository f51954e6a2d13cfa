"""The part of a tensor that each iteration of a tiled loop needs."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cache, lru_cache
from math import prod
from typing import NamedTuple

# In the history of an axis that a slice drops. MLIR moves no such slice through a reshape.
DROPPED = "dropped"
# In the history of a span whose numbers are nominal: only a run tells where it ends, and that need
# not be where its axis does.
_OPEN = "open"


class Span(NamedTuple):
    """Indices along one axis: `size` of them from `start`, and `step` further in each iteration.

    Those below `floor`, and those from `ceiling` on, are cut off.
    """

    start: int
    size: int
    floor: int
    ceiling: int
    # The tiled loop in which it moves, if any.
    loop: int | None = None
    step: int = 0
    trips: int = 1
    # Whether the IR computes its size at run time.
    is_dynamic: bool = False
    # The steps in computing it that MLIR does not simplify. CSE merges only equal spans.
    history: tuple[Hashable, ...] = ()

    @staticmethod
    def fixed(start: int, size: int) -> Span:
        return Span(start, size, start, start + size)

    @staticmethod
    def tiles(loop: int, size: int, extent: int) -> Span:
        """The tiles of a loop over `extent` indices."""
        return Span(0, size, 0, extent, loop, size, -(-extent // size), extent % size != 0)

    def stretched(self, scale: int, offset: int, reach: int) -> Span:
        """The span of `scale * index + offset + n`, for each `n` from 0 to `reach`."""
        return self._replace(
            start=self.start * scale + offset,
            size=(self.size - 1) * scale + reach + 1,
            floor=self.floor * scale + offset,
            ceiling=(self.ceiling - 1) * scale + offset + reach + 1,
            step=self.step * scale,
        )

    def opened(self) -> Span:
        return self if self.is_open else self._replace(history=(_OPEN, *self.history))

    @property
    def is_open(self) -> bool:
        return _OPEN in self.history

    def bounds(self, iteration: int) -> tuple[int, int]:
        start = self.start + iteration * self.step
        return max(start, self.floor), min(start + self.size, self.ceiling)

    @property
    def largest(self) -> int:
        return self.size if not self.is_dynamic else _measure(self)[0]

    @property
    def mean(self) -> float:
        return self.size if not self.is_dynamic else _measure(self)[1]

    @property
    def is_never_empty(self) -> bool:
        return all(low < high for low, high in map(self.bounds, (0, self.trips - 1)))


Window = tuple[Span, ...]


@lru_cache(maxsize=1 << 14)
def _measure(span: Span) -> tuple[int, float]:
    sizes = [high - low for low, high in map(span.bounds, range(span.trips))]
    return max(sizes), sum(sizes) / span.trips


@cache
def whole_span(size: int, is_dynamic: bool = False) -> Span:
    return Span(0, size, 0, size, is_dynamic=is_dynamic)


def moves(window: Window) -> bool:
    return any(span.loop is not None for span in window)


def keeps_rank(window: Window) -> bool:
    return not any(DROPPED in span.history for span in window)


def volume(window: Window) -> int:
    return prod([span.largest for span in window])


def filled(window: Window, whole: Window) -> Window:
    """With all of each static axis along which it does not move."""
    pairs = zip(window, whole, strict=True)
    return tuple(all_ if own.loop is None and not all_.is_dynamic else own for own, all_ in pairs)


def hull(windows: Sequence[Window]) -> Window | None:
    """The least window that holds them all, if they move alike and it wastes nothing."""
    spans = []
    for along in zip(*windows, strict=True):
        if len(set(along)) == 1:
            spans.append(along[0])
        elif any(span.loop is not None or span.is_dynamic for span in along):
            return None
        else:
            start = min(span.start for span in along)
            spans.append(Span.fixed(start, max(span.ceiling for span in along) - start))
    window = tuple(spans)
    is_tight = volume(window) <= sum(map(volume, windows))
    return window if is_tight and all(map(keeps_rank, windows)) else None


def holds(wide: Window, narrow: Window) -> bool:
    """Whether they differ only where both move, and `narrow` lies in `wide` in every iteration."""
    return keeps_rank(wide + narrow) and all(map(_holds, wide, narrow))


@lru_cache(maxsize=1 << 14)
def _holds(wide: Span, narrow: Span) -> bool:
    if wide.is_open or narrow.is_open:
        return wide == narrow and not wide.is_dynamic
    if wide.loop is None or (wide.loop, wide.trips) != (narrow.loop, narrow.trips):
        return wide == narrow
    bounds = ((*wide.bounds(n), *narrow.bounds(n)) for n in range(wide.trips))
    return all(low <= start and end <= high for low, high, start, end in bounds)
