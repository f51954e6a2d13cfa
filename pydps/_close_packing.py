"""Packs more closely than `_packing.py`, where items may overlap or lie in lent bytes."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple

from pydps._errors import InternalError
from pydps._packing import Item, live_bytes

# The search is bounded by work, never by the clock, so that every machine finds the same plan.
_SEARCH_BUDGET = 300_000
_MOST_ORDERS = 400


class Problem(NamedTuple):
    items: Sequence[Item]
    # The items that are lent bytes. Each lies at the start of a region of its own size.
    # For each, the alignment that each item needs in that region, if it may go there.
    lent: Mapping[int, Mapping[int, int]]
    # For `(old, new)`: they may overlap, if `new` starts at least so many bytes below `old`.
    leads: Mapping[tuple[int, int], int]
    alignment: int

    @property
    def lower_bound(self) -> int:
        """Of the bytes that are not lent."""
        savings = [
            Item(self.items[new].start, self.items[old].end, -self._saving(old, new, lead))
            for (old, new), lead in self.leads.items()
        ]
        most = max((size for _, size in live_bytes([*self.items, *savings])), default=0)
        return max(most - sum(self.items[number].size for number in self.lent), 0)

    def _saving(self, old: int, new: int, lead: int) -> int:
        first, second = self.items[old].size, self.items[new].size
        return max(first + second - max(first + max(lead, 0), second), 0)


class Place(NamedTuple):
    # The lent item whose region it is; None for the bytes that are being planned.
    region: int | None
    offset: int


def pack_closely(problem: Problem) -> dict[int, Place]:
    """First fit, in several orders. Then items that end high are tried earlier."""
    packer, random = _Packer(problem), Random(0)
    best = min(map(packer.first_fit, _orders(problem)), key=packer.height)
    enough = problem.lower_bound + problem.alignment
    for _ in range(min(_MOST_ORDERS, _SEARCH_BUDGET // packer.work)):
        if packer.height(best) <= enough:
            break
        order = [number for number in best if number not in problem.lent]
        top = max(order, key=lambda number: packer.top_of(number, best[number]))
        culprits = [top, *(n for n in packer.neighbours[top] if n not in problem.lent)]
        order.remove(moved := culprits[int(random.random() * len(culprits))])
        order.insert(int(random.random() ** 2 * len(order)), moved)
        best = min(packer.first_fit(order), best, key=packer.height)
    packer.check(best)
    return {number: place for number, place in best.items() if number not in problem.lent}


def _orders(problem: Problem) -> Iterator[list[int]]:
    """An item can only slide under one that is placed after it, so large ones go last first."""
    items = problem.items
    numbers = sorted(set(range(len(items))) - set(problem.lent), key=lambda n: -items[n].size)
    yield numbers
    for share in (2, 4, 16):
        large = [n for n in numbers if items[n].size * share >= items[numbers[0]].size]
        for sign in (-1, 1):
            yield sorted(large, key=lambda n: sign * items[n].start) + numbers[len(large) :]


class _Packer:
    def __init__(self, problem: Problem) -> None:
        self._problem, self._items = problem, problem.items
        self.neighbours: list[list[int]] = [[] for _ in problem.items]
        live: list[int] = []
        for number in sorted(range(len(problem.items)), key=lambda n: problem.items[n].start):
            live = [n for n in live if problem.items[n].end > problem.items[number].start]
            for other in live:
                self.neighbours[number].append(other)
                self.neighbours[other].append(number)
            live.append(number)
        self.work = sum(map(len, self.neighbours)) + len(problem.items)

    def top_of(self, number: int, place: Place) -> int:
        return place.offset + self._items[number].size if place.region is None else 0

    def height(self, places: Mapping[int, Place]) -> int:
        return max(map(self.top_of, places, places.values()))

    def first_fit(self, order: Collection[int]) -> dict[int, Place]:
        places = {number: Place(number, 0) for number in self._problem.lent}
        for number in order:
            for region, alignments in self._problem.lent.items():
                if number in alignments:
                    offset = self._lowest(number, region, alignments[number], places)
                    if offset + self._items[number].size <= self._items[region].size:
                        places[number] = Place(region, offset)
                        break
            else:
                offset = self._lowest(number, None, self._problem.alignment, places)
                places[number] = Place(None, offset)
        return places

    def check(self, places: Mapping[int, Place]) -> None:
        for number, (region, offset) in places.items():
            if any(low < offset < high for low, high in self._taken(number, region, places)):
                raise InternalError("error: the workspace plan puts two live buffers in one place")

    def _lowest(
        self, number: int, region: int | None, alignment: int, places: Mapping[int, Place]
    ) -> int:
        offset = 0
        for low, high in sorted(self._taken(number, region, places)):
            if low < offset < high:
                offset = -(-high // alignment) * alignment
        return offset

    def _taken(
        self, number: int, region: int | None, places: Mapping[int, Place]
    ) -> Iterator[tuple[int, int]]:
        """The open ranges in which the item cannot start."""
        size, leads = self._items[number].size, self._problem.leads
        for other in self.neighbours[number]:
            if other in places and places[other].region == region:
                at, others = places[other].offset, self._items[other].size
                below = min(size, leads.get((other, number), size))
                yield at - below, at + min(others, leads.get((number, other), others))
