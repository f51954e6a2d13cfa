"""Grows a group from its root, one producer at a time, and offers each stage worth having."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from math import prod
from operator import attrgetter

from pydps._scheduling.detours import detour_among
from pydps._scheduling.graph import Node, Use, buffers_behind
from pydps._scheduling.groups import Group, Tile, Tiling
from pydps._scheduling.kinds import Pad, Structured
from pydps._scheduling.overwriting import saving
from pydps._scheduling.traits import Traits, can_fuse, is_given
from pydps._scheduling.windows import Span, Window, filled, hull, moves

# What does not change in a loop is still computed in it, for up to this share of its user's work.
_INVARIANT_SHARE = 0.05
# A tile of more than this share of a large tensor saves too little.
_LARGEST_SHARE = 0.75
# A group repeats at most so many reductions that another group computes too.
_MOST_REPEATED = 3


def _starts_apart(node: Node, root: Structured) -> bool:
    """Whether `node` is sure not to start from the same tensor as `root`.

    MLIR would start it from what the loop carries instead, which by then is a partial sum.
    """
    if not (isinstance(node, Structured) and node.has_start):
        return True
    start, own = node.operands[-1], root.operands[-1]
    is_made_anew = isinstance(start, Structured) and all(
        source.bytes < start.bytes for source in start.operands
    )
    # A group's body has been canonicalized, which may have merged any two tensors of one type.
    may_be_merged = root.is_tile and _may_have_one_type(start, own)
    return is_made_anew and start.op != own.storage.op and not may_be_merged


def _may_have_one_type(first: Node, second: Node) -> bool:
    if (first.element, len(first.shape)) != (second.element, len(second.shape)):
        return False
    static = set(range(len(first.shape))) - first.dynamic - second.dynamic
    return all(first.shape[axis] == second.shape[axis] for axis in static)


class Growth:
    """Producers join from the last to the first, so each is asked for all its tiles at once."""

    def __init__(self, tiling: Tiling, traits: Traits, *, fills_tiles: bool = False) -> None:
        # Whether each producer is computed whole along the axes on which its tile does not move.
        self._fills_tiles = fills_tiles
        self._tiling, self._traits, self._root = tiling, traits, tiling.root
        self._trips, self._demands = tiling.trips, traits.demands
        self._tiles: dict[Node, dict[Window, Tile]] = {}
        self._computed: list[Tile] = []
        self._instances: Counter[Node] = Counter()
        # Producers that may still join, and those that stay outside.
        self._waiting: set[Node] = set()
        self._outside: set[Node] = set()
        # The buffers behind those, and the tensors that a member reads by index.
        self._needed_whole: set[Node] = set()
        self._captured: set[Node] = set()
        # Pads with a tile that they cannot give. Fusion would make it along with any other.
        self._refusing: set[Node] = set()
        # Members that no earlier op outside the group needs, so that their work is not extra.
        self._owned: set[Node] = {self._root}
        self._costly: list[Node] = []
        self._extra_work, self._repeated = 0.0, 0
        self.overlaps = self._is_futile = self._takes_only_skips = False
        # Whether a producer stayed outside that could have joined with a filled tile.
        self.wants_filled_tiles = False
        # The stops at which a skip was waiting for later producers to join first.
        self.forks: list[Node] = []
        loops = list(self._root.all_loops)
        for number, (loop, size) in enumerate(tiling.sizes):
            tiles = Span.tiles(number, size, self._root.extents[loop])
            loops[loop] = tiles.opened() if loop in self._root.dynamic_loops else tiles
        self._loops = tuple(loops)

    def groups(self, most_work: float, most_stops: int) -> Iterator[Group]:
        """Ever larger groups, until they take too much extra work or span too many stops."""
        return (self._group() for _ in islice(self._stages(most_work), most_stops))

    def groups_around(self, fork: Node, most_work: float) -> Iterator[Group]:
        """The groups that end before `fork`, but go on to compute the skips again."""
        for _ in self._stages(most_work):
            if self._takes_only_skips:
                yield self._group()
            self._takes_only_skips |= fork in self.forks

    def largest(self, most_work: float) -> Group | None:
        """The group that no further producer can join, unless it takes too much extra work."""
        return self._group() if any(self._stages(most_work)) else None

    def up_to(self, members: frozenset[Node]) -> Group | None:
        """The group that has just these members, and the light ops that they bring along."""
        for _ in self._stages(float("inf")):
            if len(self._costly) >= len(members):
                break
        return self._group() if self._computed and set(self._costly) == members else None

    def _stages(self, most_work: float) -> Iterator[bool]:
        """Grow, and pause before each stop and at the end. Says whether it is the end."""
        root, windows = self._root, self._root.demands_of(self._loops)
        if windows is None:
            return
        self._leave_outside(*root.operands[-1:] if root.has_start else ())
        self._compute(Tile(root, root.result_of(self._loops)), windows, is_root=True)
        while not self._has_refusing_member():
            if (node := self._next_to_join()) is None:
                yield True
                return
            if node in self._traits.stops:
                skips = self._traits.skips
                if node not in skips and not skips.isdisjoint(self._waiting):
                    self.forks.append(node)
                yield False
            if self._is_wanted(node):
                self._join(node)
            if self._extra_work > most_work or self._repeated > _MOST_REPEATED or self._is_futile:
                return

    def _has_refusing_member(self) -> bool:
        return any(self._instances[node] for node in self._refusing)

    def _next_to_join(self) -> Node | None:
        while self._waiting:
            node = max(self._waiting, key=attrgetter("position"))
            is_wanted = self._is_wanted(node) and node not in self._needed_whole
            is_free = is_wanted and self._can_join(node)
            if is_free and all(
                moves(w) and self._demands(node, w) is not None for w in self._tiles[node]
            ):
                return node
            self._waiting.remove(node)
            self._leave_outside(node)
        return None

    def _is_wanted(self, node: Node) -> bool:
        return not self._takes_only_skips or node in self._traits.skips

    def _can_join(self, node: Node) -> bool:
        is_movable = can_fuse(node) and node.epoch == self._root.epoch
        if not is_movable or (node.is_exposed and not node.is_uniform):
            return False
        return not self._tiling.is_reduction or _starts_apart(node, self._root)

    def _join(self, node: Node) -> None:
        self._waiting.remove(node)
        self._costly.append(node)
        work_before = self._extra_work
        tiles = self._widened(node)
        for tile in tiles:
            self._compute(tile, self._demands(node, tile.window) or ())
        self.overlaps |= sum(map(self._work_of, tiles)) > 1.01 * node.work
        if node in self._traits.stops and node.bytes > self._root.bytes:
            self._is_futile = max(tile.bytes for tile in tiles) > _LARGEST_SHARE * node.bytes
        if self._is_owned(node):
            self._owned.add(node)
            self._extra_work -= node.work
        elif isinstance(node, Structured) and node.reductions:
            self._repeated += self._extra_work - work_before > node.work / 2

    def _widened(self, node: Node) -> list[Tile]:
        """Its tiles, with one wide tile in place of any that can be cut from that."""
        tiles, windows = list(self._tiles[node].values()), set(self._tiles[node])
        if self._fills_tiles:
            windows.update(filled(tile.window, node.whole) for tile in tiles)
        if len(windows) < 2 or not isinstance(node, Structured | Pad):
            return tiles
        # The pattern for a wide tile may meet a tensor of the same type and a smaller dynamic size.
        is_alike = all(len({each[axis] for each in windows}) == 1 for axis in node.dynamic)
        wide = hull(list(windows)) if is_alike else None
        has_two_ways = wide is None and len(tiles) > 1
        if has_two_ways and (found := detour_among(tiles, self._computed[0], self._instances)):
            found.narrow.detour, wide = found.detour, found.wide.window
        if wide is None or self._demands(node, wide) is None:
            return tiles
        source = self._tiles[node].setdefault(wide, Tile(node, wide))
        for tile in (tile for tile in tiles if tile is not source):
            tile.rank, tile.operands, tile.is_cut = len(self._computed), [source], True
            self._computed.append(tile)
        return [source]

    def _is_owned(self, node: Node) -> bool:
        return all(
            user.position > self._root.position
            or user in self._owned
            or (user.is_view and self._is_owned(user))
            for user in node.users
        )

    def _work_of(self, tile: Tile) -> float:
        return tile.node.work_per_element * prod([s.mean for s in tile.window]) * self._trips

    def _compute(self, tile: Tile, windows: Sequence[Window], *, is_root: bool = False) -> None:
        node, tile.rank = tile.node, len(self._computed)
        self._computed.append(tile)
        self._instances[node] += 1
        work = node.work if is_root else self._work_of(tile)
        self._extra_work += 0 if is_root else work
        self._captured.update(node.captured)
        self._leave_outside(*node.captured)
        for number, (operand, window) in enumerate(zip(node.operands, windows, strict=True)):
            is_carried = is_root and self._root.has_start and number == len(windows) - 1
            is_free = operand in self._traits.free
            tile.operands.append(
                Tile(operand, window) if is_carried or is_free else self._ask(operand, window, work)
            )
            tile.operands[-1].users.append(tile)

    def _leave_outside(self, *nodes: Node) -> None:
        self._outside.update(nodes)
        self._needed_whole.update(node.storage for node in nodes)

    def _ask(self, node: Node, window: Window, users_work: float) -> Tile:
        """The tile of an operand. Views and light nodes join at once, if they can."""
        tiles = self._tiles.setdefault(node, {})
        if window in tiles:
            return tiles[window]
        tile = tiles[window] = Tile(node, window)
        light = self._traits.light.get(node)
        if is_given(node):
            self._leave_outside(node)
            return tile
        if light is None and not node.is_view:
            if node not in self._outside:
                self._waiting.add(node)
            return tile
        # A transposed view must be made in the loop, or `--fold-views` would take it for packing.
        is_worth_it = (
            moves(window)
            or not node.is_in_order
            or (light is not None and light * self._trips <= _INVARIANT_SHARE * users_work)
        )
        can_join = self._can_join(node)
        is_reached = node.op is not None or window != node.whole
        if (
            is_worth_it
            and can_join
            and is_reached
            and (windows := self._demands(node, window)) is not None
        ):
            self._compute(tile, windows)
            if len(tiles) == 1 and len(node.users) == 1:
                self._extra_work -= node.work
        else:
            self._leave_outside(node)
            if can_join and self._demands(node, window) is None:
                self._refusing.update([node] if isinstance(node, Pad) else [])
                wide = filled(window, node.whole)
                self.wants_filled_tiles |= moves(wide) and self._demands(node, wide) is not None
        return tile

    def _group(self) -> Group:
        root, top = self._root, self._computed[0]
        inputs = sorted(self._waiting | self._outside, key=attrgetter("position"))
        needs = buffers_behind((node, self._use_of(node)) for node in inputs)
        names = Counter(node.storage for node in inputs)
        has_one_loop = len(self._tiling.sizes) == 1
        savings = {
            node.storage: size
            for node in inputs
            if not root.has_start and names[node.storage] == 1 and node not in self._captured
            if (
                size := saving(
                    top, node, list(self._tiles[node].values()), has_one_loop=has_one_loop
                )
            )
        }
        members = list(self._computed), frozenset(self._costly)
        return Group(self._tiling, self._loops, *members, needs, savings, self._extra_work)

    def _use_of(self, node: Node) -> Use:
        """The result can take the place of an input of which each iteration reads the same part."""
        root = self._root
        if root.has_start:
            return Use.UPDATE if node is root.operands[-1] and node not in self._tiles else Use.READ
        is_alike = (node.shape, node.element) == (root.shape, root.element) and node.is_in_order
        is_sliced = is_alike and node not in self._captured
        is_in_step = is_sliced and list(self._tiles[node]) == [self._computed[0].window]
        return Use.UPDATE if is_in_step else Use.READ
