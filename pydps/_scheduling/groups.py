"""Groups: a tiled op, and the producers that are computed in its loop, a tile at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import prod
from typing import Any, NamedTuple

from pydps._graphs import post_order
from pydps._scheduling.graph import Given, Graph, Node, Use
from pydps._scheduling.homes import step_back
from pydps._scheduling.kinds import Joined, Pad, Reshape, Slice, Structured
from pydps._scheduling.windows import DROPPED, Window, volume


class Tiling(NamedTuple):
    root: Structured
    # Each loop of the root that is tiled, with its tile size.
    sizes: tuple[tuple[int, int], ...]

    @property
    def trips(self) -> int:
        return prod(-(-self.root.extents[loop] // size) for loop, size in self.sizes)

    @property
    def is_reduction(self) -> bool:
        return any(loop in self.root.reductions for loop, _ in self.sizes)


class Detour(NamedTuple):
    """Two ways from a tensor to the root, as in a residual block. One takes a wider tile of it."""

    # An op that reads each of the two tiles, by which a pattern tells their slices apart.
    narrow_reader: Node
    wide_reader: Node
    is_wide_first: bool


class Member(NamedTuple):
    """A producer that is computed in parts."""

    node: Node
    windows: list[Window]
    # Parts that are used, and are cut from the one part that is computed.
    cut_windows: list[Window]
    detour: Detour | None = None


@dataclass(eq=False)
class Tile:
    """What an iteration has of one tensor."""

    node: Node
    window: Window
    # Its number among the tiles that the loop computes, once it is one of them.
    rank: float = float("inf")
    operands: list[Tile] = field(default_factory=list)
    # Whether it is cut from its one operand, a wider tile of the same tensor.
    is_cut: bool = False
    # Set if it is cut at a place that differs between iterations.
    detour: Detour | None = None
    users: list[Tile] = field(default_factory=list, repr=False)

    @cached_property
    def bytes(self) -> int:
        is_view = self.is_cut or self.node.is_view
        return 0 if is_view else volume(self.window) * self.node.element_bytes


# Where the root's tile lies. Other tiles may be computed in the first before it is.
_RESULT, _UPDATED = (Tile(Given(), ()) for _ in range(2))
# What a tile costs beside its arithmetic, in scalar ops.
_TILE_COST = 8


@dataclass(eq=False)
class Group:
    tiling: Tiling
    # The spans of the root's loops.
    loops: Window
    # The root's own tile comes first.
    tiles: list[Tile]
    # Members that would be computed for nothing if a later op needed all of them.
    costly_members: frozenset[Node]
    # The buffers outside the loop that it uses.
    needs: dict[Node, Use]
    # The bytes saved if the result takes the place of the finished rows of one of those.
    savings: dict[Node, int]
    # Scalar ops beyond those of the program as it was.
    extra_work: float

    def __post_init__(self) -> None:
        sizes = [tile.bytes for tile in self.tiles[1:]]
        self._least_bytes, self._most_bytes = max(sizes, default=0), sum(sizes)
        self.cost = max(self.extra_work, 0) + _TILE_COST * len(self.tiles) * self.tiling.trips
        # The same for groups that differ only in their tiles.
        self.outline = self.root, frozenset(self.needs)

    @property
    def root(self) -> Structured:
        return self.tiling.root

    def computes(self, tile: Tile) -> bool:
        return tile.rank < len(self.tiles)

    def fits(self, room: int) -> bool:
        return self._most_bytes <= room or (self._least_bytes <= room and self.footprint <= room)

    @cached_property
    def footprint(self) -> int:
        """The most bytes that the tiles of an iteration take at once."""
        homes, peak = {self.tiles[0]: _UPDATED if self._must_write_last else _RESULT}, 0
        for tile in reversed(self._order()):
            if tile in homes:
                live = step_back(homes, tile, self._needs_of(tile), _UPDATED)
                peak = max(peak, sum(each.bytes for each in live))
        return peak

    def _order(self) -> list[Tile]:
        """MLIR puts each tile just before its first use."""
        return post_order(self.tiles[:1], lambda tile: tile.operands if self.computes(tile) else ())

    def _needs_of(self, tile: Tile) -> dict[Tile, Use]:
        needs: dict[Tile, Use] = {}
        for operand, use in zip(reversed(tile.operands), reversed(tile.node.uses), strict=True):
            storage = operand
            while self.computes(storage) and (storage.is_cut or storage.node.is_view):
                storage = storage.operands[0]
            if self.computes(storage):
                is_all = (
                    volume(operand.window) == volume(storage.window) and operand.node.is_in_order
                )
                needs[storage] = use if is_all and needs.get(storage, use) is use else Use.READ
        return needs

    @cached_property
    def body(self) -> Graph:
        instances = Counter(tile.node.op for tile in self.tiles if not tile.is_cut)
        nodes: dict[Tile, Node] = {}
        for tile in self._order():
            if self.computes(tile):
                operands = tuple(nodes[each] for each in tile.operands)
                nodes[tile] = self._node_for(tile, operands, instances[tile.node.op] == 1)
            else:
                nodes[tile] = Given(**_type_of(tile))
        result = nodes[self.tiles[0]]
        return Graph(list(nodes.values()), [result], [result] if self._must_write_last else [])

    @cached_property
    def _must_write_last(self) -> bool:
        """Whether the root's tile lies where the iteration still has something to read."""
        is_in_place = Use.UPDATE in self.needs.values() and not self.root.has_start
        return is_in_place or any(isinstance(source, Given) for source in self.savings)

    def _node_for(self, tile: Tile, operands: tuple[Node, ...], is_unique: bool) -> Node:
        node = tile.node
        fields: dict[str, Any] = _type_of(tile) | {"operands": operands, "is_tile": True}
        if tile.detour:
            return Node(**fields, is_view=True)
        if tile.is_cut:
            pairs = zip(tile.window, tile.operands[0].window, strict=True)
            offsets = tuple(own.start - wide.start for own, wide in pairs)
            return Slice(**fields, is_view=True, offsets=offsets, axes=tuple(range(len(offsets))))
        if isinstance(node, Slice):
            # MLIR has merged it into the slice of its source.
            return replace(node, **fields, op=None, offsets=(0,) * len(node.offsets))
        if isinstance(node, Joined) and any(tile.window[n].loop is not None for n in node.seams):
            return Node(**fields)  # Its offsets are dynamic now.
        if isinstance(node, Reshape | Joined):
            return replace(node, **fields, op=None)
        if isinstance(node, Pad):
            lows = zip(node.low, tile.window, strict=True)
            low = tuple(max(n - span.start, 0) for n, span in lows)
            # A script would fuse all tiles of the pad, which share its tag.
            return replace(node, **fields, low=low, is_pinned=not is_unique)
        assert isinstance(node, Structured)
        loops = self.loops if tile is self.tiles[0] else node.loops_for(tile.window)
        is_free = tile is not self.tiles[0] or not self._must_write_last
        keeps_axes = not any(DROPPED in span.history for span in tile.window)
        return replace(
            node,
            **fields,
            captured=(),
            extents=tuple(span.largest for span in loops),
            dynamic_loops=frozenset(n for n, span in enumerate(loops) if span.is_dynamic),
            can_be_root=node.can_be_root and is_unique and is_free and keeps_axes,
        )

    def members(self) -> Iterator[Member]:
        """Each op that is fused into the loop, with its tiles. Consumers come before producers."""
        by_op: dict[object, list[Tile]] = {}
        for tile in sorted(self.tiles[1:], key=lambda tile: tile.node.position):
            by_op.setdefault(tile.node if tile.node.op is None else tile.node.op, []).append(tile)
        for tiles in reversed(by_op.values()):
            computed, cut = ([t.window for t in tiles if t.is_cut == c] for c in (False, True))
            detour = next((tile.detour for tile in tiles if tile.detour), None)
            yield Member(tiles[0].node, computed, cut, detour)


def _type_of(tile: Tile) -> dict[str, Any]:
    return {
        "shape": tuple(span.largest for span in tile.window),
        "dynamic": frozenset(n for n, span in enumerate(tile.window) if span.is_dynamic),
        "element": tile.node.element,
        "element_bytes": tile.node.element_bytes,
    }
