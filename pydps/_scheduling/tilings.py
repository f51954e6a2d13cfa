"""The tilings that are worth trying on an op."""

from collections.abc import Generator, Iterator
from itertools import combinations
from math import prod

from pydps._scheduling.graph import Node
from pydps._scheduling.groups import Group, Tiling
from pydps._scheduling.growth import Growth
from pydps._scheduling.kinds import Reshape, Structured
from pydps._scheduling.traits import Traits, is_given

# How many tiles a loop is cut into where tiles overlap, alone and together with a second loop.
_STRIPS = (2, 3, 4, 6, 8, 12, 16, 24)
_PATCHES = (2, 3, 4, 6, 8, 12)
_LARGEST_TILE = 64
# How many possible buffers a group may leave out.
_MOST_STOPS = 24


def groups_at(root: Node, traits: Traits, most_work: float, *, is_nested: bool) -> Iterator[Group]:
    """Where tiles do not overlap, only the smallest are tried: they cost no more arithmetic."""
    if not isinstance(root, Structured) or not root.can_be_root or root.is_view:
        return

    def grown(*sizes: tuple[int, int]) -> Generator[Group, None, bool]:
        """Says in the end whether any tiles overlap."""
        growth = Growth(Tiling(root, sizes), traits)
        yield from growth.groups(most_work, _MOST_STOPS)
        for fork in growth.forks:
            yield from Growth(Tiling(root, sizes), traits).groups_around(fork, most_work)
        return growth.overlaps

    overlapping = []
    for loop in _loops_to_tile(root, root in traits.stops):
        if is_nested and loop in root.dynamic_loops:
            continue
        overlaps = yield from grown((loop, 1))
        if overlaps and loop in root.result_loops and loop not in root.dynamic_loops:
            overlapping.append(loop)
        if loop in root.reductions:
            for size in _flattened_rows(root, loop):
                yield from grown((loop, size))
    # Strips along a second loop would be no better than those along the first.
    for loop in overlapping[:1]:
        for size in sorted(_sizes(root.extents[loop], _STRIPS) - {1}):
            yield from grown((loop, size))
    for first, second in combinations(overlapping[-2:], 2):
        pairs = {(_size(root.extents[first], n), _size(root.extents[second], n)) for n in _PATCHES}
        for height, width in sorted(pairs):
            yield from grown((first, height), (second, width))


def whole_groups(root: Node, traits: Traits, most_work: float) -> Iterator[Group]:
    """For each loop, the largest group: a whole network, for one sample of its batch."""
    if isinstance(root, Structured) and root.can_be_root and not root.is_view:
        for loop in _loops_to_tile(root, is_stop=True):
            tiling = Tiling(root, ((loop, 1),))
            groups = [(growth := Growth(tiling, traits)).largest(most_work)]
            # A class token alone cannot pass a reshape that merges the batch with the tokens.
            if growth.wants_filled_tiles:
                groups.append(Growth(tiling, traits, fills_tiles=True).largest(most_work))
            yield from filter(None, groups)


def with_larger_tiles(group: Group, traits: Traits) -> Iterator[Group]:
    """Groups of the same ops, by falling tile size. Those that divide their loop stay static."""
    root, ((loop, size), *others) = group.tiling
    extent = root.extents[loop]
    if others or size > 1 or loop in root.dynamic_loops:
        return
    divisors = [n for n in range(min(extent // 2, _LARGEST_TILE), 1, -1) if extent % n == 0]
    for larger in divisors:
        growth = Growth(Tiling(root, ((loop, larger),)), traits)
        if like := growth.up_to(group.costly_members):
            yield like


def _loops_to_tile(root: Structured, is_stop: bool) -> list[int]:
    """Of the reductions only the outermost: tiling another would reorder an element's sum."""
    parallel = [n for n in root.result_loops if n is not None and root.extents[n] > 1]
    outermost = [loop for loop in root.reductions[:1] if loop not in root.dynamic_loops]
    return [*(sorted(parallel) if is_stop else ()), *outermost]


def _flattened_rows(root: Structured, loop: int) -> list[int]:
    """If the loop runs through axes that a reshape has merged, no less than a row passes that."""
    sizes = set()
    for operand, indices in zip(root.operands, root.indices, strict=True):
        while isinstance(operand, Reshape) and ((loop, 1),) in indices and not is_given(operand):
            for group in operand.groups if operand.expanded is not operand else ():
                shape = [operand.expanded.shape[axis] for axis in operand.long_axes(group)]
                if len(shape) > 1 and prod(shape) == root.extents[loop]:
                    sizes.add(prod(shape[1:]))
            operand = operand.operands[0]
    return sorted(sizes)


def _size(extent: int, count: int) -> int:
    return -(-extent // count)


def _sizes(extent: int, counts: tuple[int, ...]) -> set[int]:
    return {_size(extent, count) for count in counts}
