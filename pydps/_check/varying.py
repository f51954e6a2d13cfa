"""Searches for sizes, `index` arguments and integers other than the usual ones.

While all sizes are equal, a rewrite can mistake one for another unnoticed. But a function needs
some of them to be equal, or small, and only running it tells which.
"""

from collections.abc import Callable, Iterator
from itertools import combinations, islice

from pydps._check.inputs import Extent, Extents, Inputs, Variant

_MOST_COMBINED, _MOST_ALONE = 5, 12
# A size may have to be a multiple of what the usual one is a multiple of.
_COMMON_MULTIPLE = 6
# Past any rounding to 64 bytes, if the inputs then have no more elements than this.
_GROWTH, _MOST_ELEMENTS = 11 * _COMMON_MULTIPLE, 1 << 15


def find_variants(inputs: Inputs, is_accepted: Callable[[Variant], bool]) -> list[Variant]:
    """The unusual inputs that the function takes. The first tells its sizes apart, if any can."""
    usual = inputs.extents
    apart = _set_apart(usual, lambda extents: is_accepted(Variant(extents))) if usual else usual
    found = [Variant(apart)] if apart != usual else []
    wide = [[Variant({}, has_wide_integers=True)]] if inputs.has_integer_arrays else []
    for choices in (*(map(Variant, each) for each in _extremes(inputs, apart)), *wide):
        untried = (each for each in choices if each not in (Variant(usual), *found))
        found += islice(filter(is_accepted, untried), 1)
    return found


def _extremes(inputs: Inputs, apart: Extents) -> Iterator[list[Extents]]:
    """For each kind of extreme, the ways to reach it, the most thorough first."""
    usual = inputs.extents
    changes = {extent: apart[extent] - usual[extent] for extent in usual}
    if len(set(changes.values())) > 1:
        span = max(changes.values()) + min(changes.values())
        yield [{extent: usual[extent] + span - changes[extent] for extent in usual}]
    sizes = [extent for extent in usual if extent.axis is not None]
    indices = [extent for extent in usual if extent.axis is None]
    large = max(usual.values(), default=0) + _GROWTH
    for extents, value in ((indices, 0), (sizes, 0), (sizes, 1), (sizes, large)):
        # Those that changed by one amount belong together.
        amounts = list(dict.fromkeys(changes[extent] for extent in extents))[:_MOST_COMBINED]
        parts = [[e for e in extents if changes[e] == amount] for amount in amounts]
        ways = (usual | dict.fromkeys(part, value) for part in [extents, *parts[len(parts) == 1 :]])
        yield [way for way in ways if value < large or inputs.count_elements(way) <= _MOST_ELEMENTS]


def _set_apart(usual: Extents, is_accepted: Callable[[Extents], bool]) -> Extents:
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
    """The sets of extents that may have to change together, the smallest first."""
    if len(extents) <= _MOST_COMBINED:
        for count in range(1, len(extents) + 1):
            yield from combinations(extents, count)
        return
    yield from combinations(extents[:_MOST_ALONE], 1)
    for axis in dict.fromkeys(extent.axis for extent in extents):
        yield tuple(extent for extent in extents if extent.axis == axis)
    yield tuple(extents)
