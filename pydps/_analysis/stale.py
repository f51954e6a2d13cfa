"""What the interference check carries along a path: for each side, sets of regions."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from pydps._analysis.model import Access
from pydps._analysis.order import Node
from pydps._analysis.regions import WHOLE, Region, covers, without

TEMPORARY, HOME, RIVAL = range(3)
# A set of more regions than this is taken for the whole buffer, which ends every loop's analysis.
_MAX_REGIONS = 24


class Event(NamedTuple):
    position: float
    side: int
    effect: int
    region: Region
    access: Access


# Regions, each with the event that put it there.
Regions = dict[Region, Event | None]


class State:
    """For each of the two sides: what is defined, what is stale, and what ended its life."""

    def __init__(self, defined: list[Regions], stale: list[Regions], ended: list[Node | None]):
        self.defined, self.stale, self.ended = defined, stale, ended

    @staticmethod
    def empty() -> State:
        return State([{}, {}], [{}, {}], [None, None])

    def copy(self, restate: Callable[[Region], Region] = lambda region: region) -> State:
        defined, stale = (
            [{restate(region): cause for region, cause in side.items()} for side in sets]
            for sets in (self.defined, self.stale)
        )
        return State(defined, stale, list(self.ended))

    def join(self, other: State) -> bool:
        """Take in another path's state. True if that adds anything."""
        grew = False
        for own, others in zip(self.defined + self.stale, other.defined + other.stale, strict=True):
            for region, cause in others.items():
                grew |= add_region(own, region, cause)
        for side, node in enumerate(other.ended):
            if node and not self.ended[side]:
                self.ended[side], grew = node, True
        return grew


def add_region(regions: Regions, region: Region, cause: Event | None) -> bool:
    if region in regions or any(covers(known, region) for known in regions):
        return False
    if region == WHOLE or len(regions) >= _MAX_REGIONS:
        regions.clear()
        region = WHOLE
    regions[region] = cause
    return True


def cut_out(regions: Regions, hole: Region) -> Regions:
    return {piece: cause for region, cause in regions.items() for piece in without(region, hole)}
