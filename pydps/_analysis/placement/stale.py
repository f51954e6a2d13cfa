"""What the interference check carries along a path: for each side, sets of subsets."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from pydps._analysis.model.order import Node
from pydps._analysis.model.storage import Access
from pydps._analysis.model.subsets import WHOLE, Subset, covers, without

TEMPORARY, HOME, OVERLAPPING = range(3)
# A set of more subsets than this is taken for the whole buffer, which ends every loop's analysis.
_MAX_SUBSETS = 24


class Event(NamedTuple):
    position: float
    side: int
    effect: int
    subset: Subset
    access: Access


# Subsets, each with the event that put it there.
Subsets = dict[Subset, Event | None]


class State:
    """For each of the two sides: what is defined, what is stale, and what ended its life."""

    def __init__(self, defined: list[Subsets], stale: list[Subsets], ended: list[Node | None]):
        self.defined, self.stale, self.ended = defined, stale, ended

    @staticmethod
    def empty() -> State:
        return State([{}, {}], [{}, {}], [None, None])

    def copy(self, restate: Callable[[Subset], Subset] = lambda subset: subset) -> State:
        defined, stale = (
            [{restate(subset): cause for subset, cause in side.items()} for side in sets]
            for sets in (self.defined, self.stale)
        )
        return State(defined, stale, list(self.ended))

    def join(self, other: State) -> bool:
        """Take in another path's state. True if that adds anything."""
        grew = False
        for own, others in zip(self.defined + self.stale, other.defined + other.stale, strict=True):
            for subset, cause in others.items():
                grew |= add_subset(own, subset, cause)
        for side, node in enumerate(other.ended):
            if node and not self.ended[side]:
                self.ended[side], grew = node, True
        return grew


def add_subset(subsets: Subsets, subset: Subset, cause: Event | None) -> bool:
    if subset in subsets or any(covers(known, subset) for known in subsets):
        return False
    if subset == WHOLE or len(subsets) >= _MAX_SUBSETS:
        subsets.clear()
        subset = WHOLE
    subsets[subset] = cause
    return True


def cut_out(subsets: Subsets, hole: Subset) -> Subsets:
    return {piece: cause for subset, cause in subsets.items() for piece in without(subset, hole)}
