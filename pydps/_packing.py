"""Packs intervals of time and size into one range of bytes. It knows nothing of IR."""

from bisect import bisect_left, bisect_right, insort
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from pydps._errors import InternalError

# The search is bounded by work, never by the clock, so that every machine finds the same plan.
_SEARCH_ITERATIONS = 3000
_SEARCH_BUDGET = 600_000


class Item(NamedTuple):
    """`size` bytes that are in use from `start` up to, but not at, `end`."""

    start: int
    end: int
    size: int


def live_bytes(items: Iterable[Item]) -> list[tuple[int, int]]:
    """Each time at which the bytes in use change, and how many they are from then on."""
    changes: Counter[int] = Counter()
    for start, end, size in items:
        changes[start] += size
        changes[end] -= size
    times = sorted(time for time, change in changes.items() if change)
    return list(zip(times, accumulate(changes[time] for time in times), strict=True))


def lower_bound(items: Iterable[Item]) -> int:
    """The most bytes that are in use at once."""
    return max((size for _, size in live_bytes(items)), default=0)


def pack(items: Sequence[Item], alignment: int) -> list[int]:
    """An offset for each item, a multiple of `alignment`."""
    in_units = [item._replace(size=max(1, -(-item.size // alignment))) for item in items]
    bound, offsets = lower_bound(in_units), [0] * len(items)
    for group in _independent_groups(in_units):
        placed = _pack_group([in_units[number] for number in group], bound)
        for number, offset in zip(group, placed, strict=True):
            offsets[number] = offset * alignment
    check_plan(items, offsets, alignment)
    return offsets


def _independent_groups(items: Sequence[Item]) -> Iterator[list[int]]:
    group: list[int] = []
    end = 0
    for number in sorted(range(len(items)), key=lambda number: items[number]):
        if group and items[number].start >= end:
            yield group
            group = []
        group.append(number)
        end = max(end, items[number].end)
    if group:
        yield group


def _pack_group(items: list[Item], good_enough: int) -> list[int]:
    if len(items) == 1:
        return [0]
    import omnimalloc

    requests = [
        omnimalloc.Allocation(n, size, start, end) for n, (start, end, size) in enumerate(items)
    ]
    best: list[int] = []
    best_height = 0
    for allocator in _allocators(len(items)):
        placed: dict[Any, Any] = {
            each.id: each.offset for each in omnimalloc.allocate(requests, allocator)
        }
        offsets = [placed[number] for number in range(len(items))]
        height = max(offset + item.size for offset, item in zip(offsets, items, strict=True))
        if not best or height < best_height:
            best, best_height = offsets, height
        if best_height <= good_enough:
            break
    return best


def _allocators(count: int) -> Iterator[Any]:
    from omnimalloc import allocators

    yield allocators.GreedyBySizeAllocator()
    yield allocators.GreedyByStartAllocator()
    yield allocators.GreedyByAreaAllocator()
    yield allocators.GreedyByDurationAllocator()
    yield allocators.GreedyByConflictSizeAllocator()
    if iterations := min(_SEARCH_ITERATIONS, _SEARCH_BUDGET // count):
        yield allocators.HillClimbAllocator(seed=0, max_iterations=iterations, timeout=None)
        yield allocators.SimulatedAnnealingAllocator(
            seed=0, max_iterations=iterations, timeout=None
        )


def directly_below(items: Sequence[Item], order: Sequence[int]) -> dict[int, list[int]]:
    """Drop the items in that order. For each, those that it lands on at some time."""
    # From each of these times on, until the next, that item is on top.
    times: list[int] = [min(item.start for item in items)]
    tops: list[int | None] = [None]
    below = {}
    for number in order:
        start, end, _ = items[number]
        first, last = bisect_right(times, start) - 1, bisect_left(times, end)
        below[number] = [top for top in dict.fromkeys(tops[first:last]) if top is not None]
        after = tops[bisect_right(times, end) - 1]
        covered = slice(bisect_left(times, start), bisect_right(times, end))
        times[covered], tops[covered] = [start, end], [number, after]
    return below


def check_plan(items: Sequence[Item], offsets: Sequence[int], alignment: int) -> None:
    """Trust no allocator: raise unless the offsets are aligned and live items are apart."""
    if any(offset < 0 or offset % alignment for offset in offsets):
        raise InternalError("error: the workspace plan has a misaligned buffer")
    events = []
    for (start, end, size), offset in zip(items, offsets, strict=True):
        if size:
            events += [(start, True, offset, offset + size), (end, False, offset, offset + size)]
    live: list[tuple[int, int]] = []
    for _, begins, low, high in sorted(events):
        at = bisect_left(live, (low, high))
        if not begins:
            del live[at]
        elif any(a < high and low < b for a, b in live[max(at - 1, 0) : at + 1]):
            raise InternalError("error: the workspace plan puts two live buffers in the same bytes")
        else:
            insort(live, (low, high))
