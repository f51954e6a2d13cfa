"""Grows a group from its root, one producer at a time, and offers each stage worth having."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from math import prod
from typing import NamedTuple

from pydps._scheduling.graph import Given, Graph, Node, Use, buffers_behind
from pydps._scheduling.groups import Group, Tile, Tiling
from pydps._scheduling.kinds import Pad, Reshape, Structured
from pydps._scheduling.windows import Span, Window, hull, moves

# A chain of more ops than this is not light, however cheap each is.
_LIGHT_DEPTH = 12
# What does not change in a loop is still computed in it, for up to this share of its user's work.
_INVARIANT_SHARE = 0.05
# A group repeats at most so many reductions that another group computes too.
_MOST_REPEATED = 3


class Traits(NamedTuple):
    """What the search wants to know of each node, worked out once."""

    # Nodes that follow from arguments and constants without a reduction, with the work for that.
    light: Mapping[Node, int]
    # Nodes that may be worth a buffer: no elementwise op makes them into something as small.
    stops: frozenset[Node]

    @staticmethod
    def of(graph: Graph) -> Traits:
        depths: dict[Node, int] = {}
        light: dict[Node, int] = {}
        for node in graph.nodes:
            sources = [each for each in node.operands if not _is_given(each)]
            is_cheap = _can_fuse(node) and not (isinstance(node, Structured) and node.reductions)
            if is_cheap and all(each in light for each in sources):
                depths[node] = 1 + max((depths[each] for each in sources), default=0)
                if depths[node] <= _LIGHT_DEPTH:
                    light[node] = node.work + sum(light[each] for each in sources)
        return Traits(light, frozenset(filter(_is_stop, graph.nodes)))


def _is_given(node: Node) -> bool:
    """Whether it is an argument or a constant, or a slice or a reshape of one."""
    while node.is_view and not isinstance(node, Structured):
        node = node.operands[0]
    return isinstance(node, Given)


def _can_fuse(node: Node) -> bool:
    return type(node) not in (Node, Given) and not node.is_pinned


def _starts_apart(node: Node, root: Structured) -> bool:
    """Whether `node` is sure not to start from the same tensor as `root`.

    MLIR would start it from what the loop carries instead, which by then is a partial sum.
    """
    if not (isinstance(node, Structured) and node.has_start):
        return True
    start = node.operands[-1]
    is_made_anew = isinstance(start, Structured) and all(
        source.bytes < start.bytes for source in start.operands
    )
    return is_made_anew and start.op != root.operands[-1].storage.op


def _outermost_span(tile: Tile) -> Span | None:
    """Its span on the first axis that is longer than 1, if that moves with the outer loop."""
    spans = (span for span, size in zip(tile.window, tile.node.shape, strict=True) if size > 1)
    span = next(spans, None)
    return span if span and span.loop == 0 and not tile.node.dynamic else None


def _lead(root: Node, written: Span, source: Node, read: Span, is_taken_first: bool) -> int:
    """How many bytes the written rows run ahead of the rows that are still to be read."""
    rows = (node.bytes // next(size for size in node.shape if size > 1) for node in (root, source))
    written_row, read_row = rows
    last = max(written.trips - 1 - is_taken_first, 0)
    return max(
        written.bounds(n)[1] * written_row - read.bounds(n + is_taken_first)[0] * read_row
        for n in {0, min(1, last), last}
    )


def _is_stop(node: Node) -> bool:
    last = node
    while len(last.users) == 1 and isinstance(user := last.users[0], Reshape):
        if user.merges_axes:
            break
        last = user
    if node.is_view or len(last.users) != 1:
        return not node.is_view
    user = last.users[0]
    return not (
        isinstance(user, Structured)
        and last in user.operands
        and user.is_elementwise_in(user.operands.index(last))
        and user.bytes <= node.bytes
        and user.epoch == node.epoch
        and user.can_be_root
        and not user.is_view
    )


class Growth:
    """Producers join from the last to the first, so each is asked for all its tiles at once."""

    def __init__(self, tiling: Tiling, traits: Traits) -> None:
        self._tiling, self._traits, self._root = tiling, traits, tiling.root
        self._trips = tiling.trips
        self._tiles: dict[Node, dict[Window, Tile]] = {}
        self._computed: list[Tile] = []
        # Producers that may still join, and those that stay outside.
        self._waiting: set[Node] = set()
        self._outside: set[Node] = set()
        # Members that no earlier op outside the group needs, so that their work is not extra.
        self._owned: set[Node] = {self._root}
        self._costly: list[Node] = []
        self._extra_work, self._repeated = 0.0, 0
        self.overlaps = False
        loops = list(self._root.all_loops)
        for number, (loop, size) in enumerate(tiling.sizes):
            loops[loop] = Span.tiles(number, size, self._root.extents[loop])
        self._loops = tuple(loops)

    def groups(self, most_work: float, most_stops: int) -> Iterator[Group]:
        """Ever larger groups, until they take too much extra work or span too many stops."""
        return (self._group() for _ in islice(self._stages(most_work), most_stops))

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
        self._outside.update(root.operands[-1:] if root.has_start else ())
        self._compute(Tile(root, root.result_of(self._loops)), windows, is_root=True)
        while (node := self._next_to_join()) is not None:
            if node in self._traits.stops:
                yield False
            self._join(node)
            if self._extra_work > most_work or self._repeated > _MOST_REPEATED:
                return
        yield True

    def _next_to_join(self) -> Node | None:
        while self._waiting:
            node = max(self._waiting, key=lambda each: each.position)
            is_needed_whole = any(each.storage is node for each in self._outside)
            if (
                self._can_join(node)
                and not is_needed_whole
                and all(moves(w) and node.demands(w) is not None for w in self._tiles[node])
            ):
                return node
            self._waiting.remove(node)
            self._outside.add(node)
        return None

    def _can_join(self, node: Node) -> bool:
        is_movable = _can_fuse(node) and node.epoch == self._root.epoch
        return is_movable and (not self._tiling.is_reduction or _starts_apart(node, self._root))

    def _join(self, node: Node) -> None:
        self._waiting.remove(node)
        self._costly.append(node)
        work_before = self._extra_work
        tiles = self._widened(node)
        for tile in tiles:
            self._compute(tile, node.demands(tile.window) or ())
        self.overlaps |= sum(map(self._work_of, tiles)) > 1.01 * node.work
        if self._is_owned(node):
            self._owned.add(node)
            self._extra_work -= node.work
        elif isinstance(node, Structured) and node.reductions:
            self._repeated += self._extra_work - work_before > node.work / 2

    def _widened(self, node: Node) -> list[Tile]:
        """Its tiles, with one wide tile in place of any that can be cut from that."""
        tiles = list(self._tiles[node].values())
        wide = hull(list(self._tiles[node])) if len(tiles) > 1 else None
        if wide is None or not isinstance(node, Structured | Pad) or node.demands(wide) is None:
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
        work = node.work if is_root else self._work_of(tile)
        self._extra_work += 0 if is_root else work
        self._outside.update(node.captured)
        for number, (operand, window) in enumerate(zip(node.operands, windows, strict=True)):
            is_carried = is_root and self._root.has_start and number == len(windows) - 1
            is_outside = is_carried or _is_given(operand)
            tile.operands.append(
                Tile(operand, window) if is_outside else self._ask(operand, window, work)
            )
            if is_outside and not is_carried:
                self._outside.add(operand)
                self._tiles.setdefault(operand, {}).setdefault(window, tile.operands[-1])

    def _ask(self, node: Node, window: Window, users_work: float) -> Tile:
        """The tile of an operand. Views and light nodes join at once, if they can."""
        tiles = self._tiles.setdefault(node, {})
        if window in tiles:
            return tiles[window]
        tile = tiles[window] = Tile(node, window)
        light = self._traits.light.get(node)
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
            and (windows := node.demands(window)) is not None
        ):
            self._compute(tile, windows)
            if len(tiles) == 1 and len(node.users) == 1:
                self._extra_work -= node.work
        else:
            self._outside.add(node)
        return tile

    def _group(self) -> Group:
        inputs = sorted(self._waiting | self._outside, key=lambda node: node.position)
        uses = [(node, self._use_of(node)) for node in inputs]
        return Group(
            self._tiling,
            self._loops,
            list(self._computed),
            buffers_behind(uses),
            self._extra_work,
            frozenset(self._costly),
            self._savings(inputs),
        )

    def _savings(self, inputs: Sequence[Node]) -> dict[Node, int]:
        """For each input whose finished rows the result could overwrite, the bytes that saves."""
        root, written = self._root, _outermost_span(self._computed[0])
        storages, found = Counter(node.storage for node in inputs), {}
        for node in inputs if written and not root.has_start else ():
            tiles = list(self._tiles.get(node, {}).values())
            spans = [span for tile in tiles if (span := _outermost_span(tile))]
            is_whole = node.is_in_order and node.bytes == node.storage.bytes
            if is_whole and storages[node.storage] == 1 and spans and len(spans) == len(tiles):
                assert written is not None
                # A pad has taken its rows before the result's are written.
                is_lent = isinstance(node.storage, Given)
                is_taken_first = (
                    is_lent
                    and len(self._tiling.sizes) == 1
                    and all(isinstance(user, Pad) for user in node.users)
                )
                lead = max(_lead(root, written, node, span, is_taken_first) for span in spans)
                size = node.bytes
                if is_lent and (lead > 0 or root.bytes > size):
                    continue  # Nothing can start below an argument.
                found[node.storage] = max(
                    size + root.bytes - max(size + max(lead, 0), root.bytes), 0
                )
        return found

    def _use_of(self, node: Node) -> Use:
        """The result can take the place of an input of which each iteration reads the same part."""
        root, windows = self._root, list(self._tiles.get(node, ()))
        if root.has_start:
            return Use.UPDATE if node is root.operands[-1] and not windows else Use.READ
        is_in_step = windows == [self._computed[0].window] and node.shape == root.shape
        is_read_by_index = any(node in tile.node.captured for tile in self._computed)
        is_alike = node.element == root.element and node.is_in_order
        return Use.UPDATE if is_in_step and is_alike and not is_read_by_index else Use.READ
