"""The cheapest schedule that fits a limit: a shortest path from a graph's results to its inputs.

A state is the set of tensors that must be in buffers at some point of the program. Its last tensor
is made either by its op alone or by a group, and that step leads to the state before.
"""

from __future__ import annotations

import heapq
from bisect import bisect_left
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from pydps._scheduling.graph import Given, Graph, Node, Use
from pydps._scheduling.groups import Group
from pydps._scheduling.growth import Traits
from pydps._scheduling.kinds import Joined
from pydps._scheduling.tilings import groups_at, whole_groups, with_larger_tiles

# Homes that take no workspace. Other tensors may be computed in the first before the result is.
_OUT_PARAM, _UPDATED = Given(), Given()
# So many states are followed from each node.
_BEAM = 12
# What a tile costs beside its arithmetic, in scalar ops.
_TILE_COST = 8


class Stage(NamedTuple):
    node: Node
    # The bytes in use outside any loop.
    outer_bytes: int
    group: Group | None = None
    # The schedule of the group's body, if that has groups too.
    inner: Schedule | None = None
    # The buffers that hold `outer_bytes`.
    live: Collection[Node] = ()
    # Parts of a concat that are not computed in it.
    copied_parts: tuple[Node, ...] = ()
    # What is left of donated arguments, for tiles.
    spare_bytes: int = 0


@dataclass(frozen=True)
class Schedule:
    stages: tuple[Stage, ...]
    peak: int
    extra_work: float
    cost: float

    @property
    def grouped(self) -> list[Stage]:
        return [stage for stage in self.stages if stage.group]


@dataclass(eq=False)
class _State:
    # Each tensor, with the tensor in whose buffer it lies.
    homes: dict[Node, Node]
    # The last of them, or a pinned node if that comes later.
    node: Node | None
    bytes: int
    # The position of its largest tensor.
    remaining: int
    alone: _Edge | None = None
    edges: list[_Edge] | None = None


class _Edge(NamedTuple):
    bytes: int
    before: _State
    # Groups that need the same buffers, cheapest first. Without any, the op runs as it is.
    groups: list[Group]
    live: Collection[Node]
    # The inputs that end here in buffers of their own, if the result starts one.
    ending: Collection[Node] = ()
    copied_parts: tuple[Node, ...] = ()


class _Path(NamedTuple):
    cost: float = 0
    extra_work: float = 0
    stage: Stage | None = None
    rest: _Path | None = None


class Search:
    """Keeps what it has worked out, so that one limit after another is quick to try."""

    def __init__(self, graph: Graph, most_work: float, depth: int = 0) -> None:
        self.graph, self._most_work, self._depth = graph, most_work, depth
        self._pinned = [node.position for node in graph.nodes if node.is_pinned]
        self._states: dict[object, _State] = {}
        self._groups: dict[Node, list[list[Group]]] = {}
        self._bodies: dict[Group, Search] = {}
        # The groups in whose bodies further groups are looked for, by root and inputs.
        self._nesting: set[object] = set()
        self._found: list[Schedule] = []
        self._too_low = -1
        # Each group costs this much, so that none is made for nothing.
        self._group_cost = 1 + graph.arithmetic / 2000
        self._scratch = sum(n.bytes for n in graph.nodes if isinstance(n, Given) and n.is_scratch)
        homes = {
            node.storage: _UPDATED if node in graph.updates else _OUT_PARAM
            for node in graph.results
            if not isinstance(node.storage, Given)
        }
        self._end = self._state(homes, len(graph.nodes))

    @cached_property
    def _traits(self) -> Traits:
        return Traits.of(self.graph)

    @cached_property
    def as_it_is(self) -> Schedule:
        stages, state = [], self._end
        while state.node:
            edge = self._alone(state)
            stages.append(Stage(state.node, edge.bytes, live=edge.live))
            state = edge.before
        return Schedule(
            tuple(reversed(stages)), max((s.outer_bytes for s in stages), default=0), 0, 0
        )

    def within(self, limit: int) -> Schedule | None:
        if self.as_it_is.peak <= limit:
            return self.as_it_is
        if limit <= self._too_low:
            return None
        found = self._cheapest(limit, is_unlimited=False)
        self._too_low = self._too_low if found else limit
        return found

    def at_any_cost(self, limit: int) -> Schedule | None:
        """A schedule of the groups found so far, however much work they add up to."""
        return self._cheapest(limit, is_unlimited=True)

    def largest_like(self, group: Group, room: int) -> Group:
        """The group with the largest tiles that fits, and is otherwise the same."""
        for other in with_larger_tiles(group, self._traits):
            is_as_cheap = other.extra_work <= group.extra_work + 1
            lost = max((n - other.savings.get(s, 0) for s, n in group.savings.items()), default=0)
            if is_as_cheap and other.needs == group.needs and self._fits(other, room - lost):
                return other
        return group

    def _cheapest(self, limit: int, is_unlimited: bool) -> Schedule | None:
        path = step = self._cheapest_path(limit, is_unlimited)
        stages = []
        while step and step.stage:
            stages.append(step.stage)
            step = step.rest
        peak = max(map(self.bytes_of, stages), default=0)
        return path and Schedule(tuple(stages), peak, path.extra_work, path.cost)

    def bytes_of(self, stage: Stage) -> int:
        if stage.group is None:
            return stage.outer_bytes
        inner = stage.inner or self.body(stage.group).as_it_is
        return stage.outer_bytes + max(inner.peak - stage.spare_bytes, 0)

    def nest_in(self, group: Group) -> bool:
        """Look for groups in the body of this one from now on. Says whether that is new."""
        count = len(self._nesting)
        self._nesting.add(_outline(group))
        self._too_low = -1
        return len(self._nesting) > count

    def _cheapest_path(self, limit: int, is_unlimited: bool) -> _Path | None:
        arrivals: dict[int, dict[_State, _Path]] = {_position(self._end): {self._end: _Path()}}
        positions = [-_position(self._end)]
        while positions:
            position = -heapq.heappop(positions)
            paths = arrivals.pop(position)
            if position < 0:
                return min(paths.values(), key=lambda path: path.cost)
            for state in _promising(paths):
                for edge in (self._alone(state), *self._edges(state)):
                    if edge.bytes > limit and not edge.ending:
                        continue
                    target = _position(edge.before)
                    rival = arrivals.get(target, {}).get(edge.before)
                    bar = rival.cost if rival else float("inf")
                    if longer := self._follow(paths[state], state, edge, limit, bar, is_unlimited):
                        if target not in arrivals:
                            heapq.heappush(positions, -target)
                        arrivals.setdefault(target, {})[edge.before] = longer
        return None

    def _follow(
        self, path: _Path, state: _State, edge: _Edge, limit: int, bar: float, is_unlimited: bool
    ) -> _Path | None:
        """`path` and then `edge`, in the cheapest way that fits, if that costs less than `bar`."""
        assert state.node is not None
        stage = Stage(state.node, edge.bytes, None, None, edge.live, edge.copied_parts)
        if not edge.groups:
            cost = path.cost + self._group_cost * len(edge.copied_parts)
            return _Path(cost, path.extra_work, stage, path) if cost < bar else None
        best = None
        for group in edge.groups:
            cost, work = path.cost + self._cost_of(group), path.extra_work + group.extra_work
            if cost >= bar:
                break
            outer, spare = self._with_overlap(edge, group, state.node)
            room = limit - outer + spare
            if outer > limit or not group.costly_members.isdisjoint(state.homes):
                continue
            inner = None
            if not self._fits(group, room):
                is_searched = _outline(group) in self._nesting
                if not is_searched or (inner := self.body(group).within(room)) is None:
                    continue
                cost += inner.cost * group.tiling.trips
                work += inner.extra_work * group.tiling.trips
            if cost < bar and (work <= self._most_work or is_unlimited):
                best, bar = (
                    _Path(
                        cost,
                        work,
                        stage._replace(
                            outer_bytes=outer, spare_bytes=spare, group=group, inner=inner
                        ),
                        path,
                    ),
                    cost,
                )
        return best

    def _with_overlap(self, edge: _Edge, group: Group, result: Node) -> tuple[int, int]:
        """As `_beside_scratch`, if the result takes the finished rows of an input."""
        source = max(edge.ending, key=lambda node: group.savings.get(node, 0), default=result)
        saving = group.savings.get(source, 0) if edge.ending else 0
        if not self._scratch:
            return edge.bytes - saving, 0
        sizes = {node: node.bytes for node in edge.live}
        apart = self._beside_scratch(sizes)
        if saving and isinstance(source, Given):
            return self._beside_scratch({n: size for n, size in sizes.items() if n is not result})
        if saving:
            # Each such step starts lower than the last, for which an argument has no room.
            both = sizes.pop(source) + sizes.pop(result) - saving
            outside, spare = self._beside_scratch(sizes)
            return min(apart, (outside + both, spare))
        return apart

    def _beside_scratch(self, sizes: Mapping[Node, int]) -> tuple[int, int]:
        """The bytes that do not fit in dead donated arguments, and the bytes left in those."""
        if not self._scratch:
            return sum(sizes.values()), 0
        outside, spare = 0, self._scratch - sum(sizes[n] for n in sizes if isinstance(n, Given))
        for size in sorted((sizes[n] for n in sizes if not isinstance(n, Given)), reverse=True):
            outside, spare = (outside, spare - size) if size <= spare else (outside + size, spare)
        return outside, spare

    def _fits(self, group: Group, room: int) -> bool:
        if group.most_bytes <= room or group.least_bytes > room:
            return group.most_bytes <= room
        return self.body(group).as_it_is.peak <= room

    def _cost_of(self, group: Group) -> float:
        overhead = _TILE_COST * len(group.tiles) * group.tiling.trips
        return max(group.extra_work, 0) + overhead + self._group_cost

    def body(self, group: Group) -> Search:
        if group not in self._bodies:
            most_work = (self._most_work - group.extra_work) / group.tiling.trips
            self._bodies[group] = Search(group.body, most_work, self._depth + 1)
        return self._bodies[group]

    def _alone(self, state: _State) -> _Edge:
        assert state.node is not None
        state.alone = state.alone or self._edge(state, state.node.needs, [])
        return state.alone

    def _edges(self, state: _State) -> list[_Edge]:
        assert state.node is not None
        if state.edges is None:
            alike = self._groups_at(state.node)
            state.edges = [self._edge(state, groups[0].needs, groups) for groups in alike]
            if parts := _small_early_parts(state.node):
                needs = state.node.needs | dict.fromkeys((p.storage for p in parts), Use.READ)
                state.edges.append(self._edge(state, needs, [])._replace(copied_parts=parts))
        return state.edges

    def _groups_at(self, node: Node) -> list[list[Group]]:
        if node not in self._groups:
            groups = list(groups_at(node, self._traits, self._most_work, is_nested=self._depth > 0))
            if not self._depth and any(node is result.storage for result in self.graph.results):
                for group in whole_groups(node, self._traits, self._most_work):
                    groups.append(group)
                    self._nesting.add(_outline(group))
            alike: dict[object, list[Group]] = {}
            for group in sorted(groups, key=self._cost_of):
                alike.setdefault(tuple(group.needs.items()), []).append(group)
            self._groups[node] = list(alike.values())
        return self._groups[node]

    def _edge(self, state: _State, needs: Mapping[Node, Use], groups: list[Group]) -> _Edge:
        """Step back over the state's node. Its operands go where placement will put them."""
        node, homes = state.node, dict(state.homes)
        assert node is not None
        home = homes.pop(node, node)
        heir = None
        for source, use in needs.items():
            can_host = home is not _UPDATED and use is not Use.READ
            if can_host and use is Use.PART and homes.get(source, source) is source:
                homes[source] = home
            elif can_host and heir is None and source not in homes:
                heir, homes[source] = source, home
            else:
                homes.setdefault(source, source)
        live = {home, *homes.values()}
        during, _ = self._beside_scratch({each: each.bytes for each in live})
        is_new = bool(groups) and home is node and heir is None
        ending = [n for n in needs if is_new and n not in state.homes and homes[n] is n]
        if heir and home is node:
            homes[heir] = heir
        return _Edge(during, self._state(homes, node.position), groups, live, ending)

    def _state(self, homes: dict[Node, Node], before: int) -> _State:
        pinned = bisect_left(self._pinned, before)
        made = (node.position for node in homes if not isinstance(node, Given))
        position = max([*made, *self._pinned[max(pinned - 1, 0) : pinned]], default=-1)
        key = position, frozenset(homes.items())
        if key not in self._states:
            node = self.graph.nodes[position] if position >= 0 else None
            size = sum(home.bytes for home in set(homes.values()))
            largest = max(homes, key=attrgetter("bytes", "position"), default=None)
            self._states[key] = _State(homes, node, size, largest.position if largest else -1)
        return self._states[key]


def _position(state: _State) -> int:
    return state.node.position if state.node else -1


def _small_early_parts(node: Node) -> tuple[Node, ...]:
    """The parts of a concat for whose sake it would live long before its largest is made."""
    if not isinstance(node, Joined) or node.placement or node.op is None:
        return ()
    largest = max(node.operands, key=lambda part: part.bytes).storage
    made = (part for part in dict.fromkeys(node.operands) if not isinstance(part.storage, Given))
    return tuple(part for part in made if part.storage.position < largest.position)


def _outline(group: Group) -> object:
    return group.root, frozenset(group.needs)


def _promising(paths: Mapping[_State, _Path]) -> list[_State]:
    """The states for which no other is cheaper to reach, smaller, and as far back."""
    kept: list[_State] = []
    for state in sorted(paths, key=lambda state: (paths[state].cost, state.bytes)):
        if all(state.bytes < other.bytes or state.remaining < other.remaining for other in kept):
            kept.append(state)
    if len(kept) > _BEAM:
        return [
            *kept[: _BEAM // 2],
            *sorted(kept[_BEAM // 2 :], key=attrgetter("bytes"))[: _BEAM // 2],
        ]
    return kept
