"""Searches for dynamic sizes and `index` arguments that differ from each other.

While they are all equal, a rewrite can mistake one for another unnoticed. But a function needs some
of them to be equal, or small, and only running it tells which.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations

from pydps._check.inputs import Extent, Extents

_MOST_COMBINED, _MOST_ALONE = 5, 12
# A size may have to be a multiple of what the usual one is a multiple of.
_COMMON_MULTIPLE = 6


def vary(usual: Extents, is_accepted: Callable[[Extents], bool]) -> Extents:
    """Change as many as possible, each group of those that belong together by another amount."""
    apart = {extent: value + n % _MOST_ALONE + 1 for n, (extent, value) in enumerate(usual.items())}
    if is_accepted(apart):
        return apart
    chosen, changes = dict(usual), {0}
    for group in _groups(list(usual)):
        if all(chosen[extent] == usual[extent] for extent in group):
            for change in (len(changes), -1, _COMMON_MULTIPLE * len(changes)):
                attempt = chosen | {extent: usual[extent] + change for extent in group}
                if change not in changes and is_accepted(attempt):
                    chosen, changes = attempt, changes | {change}
                    break
    return chosen


def _groups(extents: list[Extent]) -> Iterator[tuple[Extent, ...]]:
    """The smallest first."""
    if len(extents) <= _MOST_COMBINED:
        for count in range(1, len(extents) + 1):
            yield from combinations(extents, count)
        return
    yield from combinations(extents[:_MOST_ALONE], 1)
    for axis in dict.fromkeys(extent.axis for extent in extents):
        yield tuple(extent for extent in extents if extent.axis == axis)
    yield tuple(extents)
