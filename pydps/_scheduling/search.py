"""The cheapest schedule that fits a limit: a shortest path from a graph's results to its inputs."""

from __future__ import annotations

import heapq
from collections.abc import Mapping
from functools import cached_property
from math import inf
from operator import attrgetter
from typing import NamedTuple

from pydps._scheduling.graph import Graph, Node, Use
from pydps._scheduling.groups import Group
from pydps._scheduling.schedules import Schedule, Stage
from pydps._scheduling.states import State, States, Step
from pydps._scheduling.tilings import groups_at, whole_groups
from pydps._scheduling.traits import Traits

# So many states are followed from each node.
_BEAM = 12
# Each group costs this share of the graph's arithmetic, so that none is made for nothing.
_GROUP_COST = 1 / 2000


class _Path(NamedTuple):
    cost: float = 0
    extra_work: float = 0
    stage: Stage | None = None
    rest: _Path | None = None


class Search:
    """Keeps what it has worked out, so that one limit after another is quick to try."""

    def __init__(self, graph: Graph, most_work: float, *, is_nested: bool = False) -> None:
        self._graph, self._most_work, self._is_nested = graph, most_work, is_nested
        self._states, self._group_cost = States(graph), 1 + graph.arithmetic * _GROUP_COST
        self._steps: dict[State, list[Step]] = {}
        self._groups: dict[Node, list[list[Group]]] = {}
        self._bodies: dict[Group, Search] = {}
        # The outlines of the groups in whose bodies further groups are looked for.
        self._nesting: set[object] = set()
        self._too_low = -1

    @cached_property
    def traits(self) -> Traits:
        return Traits.of(self._graph)

    @cached_property
    def as_it_is(self) -> Schedule:
        path, state = _Path(), self._states.end
        while state.position >= 0:
            step = self._states.alone(state)
            for guest, host in step.hosted:
                path, _ = _with_host(path, guest, host)
            path, state = _after(path, step), step.before
        return _as_schedule(path)

    def within(self, limit: int) -> Schedule | None:
        if self.as_it_is.peak <= limit:
            return self.as_it_is
        found = self._cheapest(limit, self._most_work) if limit > self._too_low else None
        self._too_low = self._too_low if found else max(limit, self._too_low)
        return found

    def at_any_cost(self, limit: int) -> Schedule | None:
        """A schedule of the same groups, however much work they add up to."""
        return self._cheapest(limit, inf)

    def nest_in(self, groups: list[Group]) -> bool:
        """Look for groups in the bodies of these from now on. Says whether that is new."""
        new = {group.outline for group in groups} - self._nesting
        self._nesting |= new
        self._too_low = -1
        return bool(new)

    def body(self, group: Group) -> Search:
        if group not in self._bodies:
            most_work = (self._most_work - group.extra_work) / group.tiling.trips
            self._bodies[group] = Search(group.body, most_work, is_nested=True)
        return self._bodies[group]

    def _cheapest(self, limit: int, most_work: float) -> Schedule | None:
        end = self._states.end
        arrivals, positions = {end.position: {end: _Path()}}, [-end.position]
        while positions:
            position = -heapq.heappop(positions)
            paths = arrivals.pop(position)
            if position < 0:
                return _as_schedule(min(paths.values(), key=attrgetter("cost")))
            for state in _promising(paths):
                for step in self._steps_from(state):
                    if step.bytes > limit and not step.ending:
                        continue
                    rival = arrivals.get(step.before.position, {}).get(step.before)
                    bounds = limit, most_work, rival.cost if rival else inf
                    if longer := self._follow(paths[state], state, step, *bounds):
                        if step.before.position not in arrivals:
                            heapq.heappush(positions, -step.before.position)
                        arrivals.setdefault(step.before.position, {})[step.before] = longer
        return None

    def _follow(
        self, path: _Path, state: State, step: Step, limit: int, most_work: float, bar: float
    ) -> _Path | None:
        """`path` and then `step`, in the cheapest way that fits, if that costs less than `bar`."""
        if not step.groups:
            return self._follow_alone(path, step, limit, bar)
        best = None
        for group in step.groups:
            cost = path.cost + group.cost + self._group_cost
            work = path.extra_work + group.extra_work
            if cost >= bar:
                break
            if work > most_work or not group.costly_members.isdisjoint(state.homes):
                continue
            outer, spare = self._states.bytes_around(step, group)
            room, inner = limit - outer + spare, None
            if outer > limit:
                continue
            if not group.fits(room):
                is_searched = group.outline in self._nesting
                if not is_searched or (inner := self.body(group).within(room)) is None:
                    continue
                cost += inner.cost * group.tiling.trips
                work += inner.extra_work * group.tiling.trips
            if cost < bar and work <= most_work:
                stage = Stage(step.node, step.live, outer, spare, group, inner)
                best, bar = _Path(cost, work, stage, path), cost
        return best

    def _follow_alone(self, path: _Path, step: Step, limit: int, bar: float) -> _Path | None:
        cost = path.cost + self._group_cost * len(step.copied_parts)
        if cost >= bar:
            return None
        for guest, host in step.hosted:
            path, peak = _with_host(path, guest, host)
            if peak > limit:
                return None
        return _after(path, step, cost)

    def _steps_from(self, state: State) -> list[Step]:
        if state not in self._steps:
            states, alike = self._states, self._groups_at(self._graph.nodes[state.position])
            grouped = (states.by_groups(state, groups) for groups in alike)
            self._steps[state] = [states.alone(state), *states.with_copies(state), *grouped]
        return self._steps[state]

    def _groups_at(self, node: Node) -> list[list[Group]]:
        """Those that need the same buffers stand together, cheapest first."""
        if node not in self._groups:
            groups = list(groups_at(node, self.traits, self._most_work, is_nested=self._is_nested))
            if not self._is_nested and node in self.traits.last:
                whole = list(whole_groups(node, self.traits, self._most_work))
                self._nesting.update(group.outline for group in whole)
                groups += whole
            alike: dict[object, list[Group]] = {}
            for group in sorted(groups, key=attrgetter("cost")):
                alike.setdefault(tuple(group.needs.items()), []).append(group)
            self._groups[node] = list(alike.values())
        return self._groups[node]


def _after(path: _Path, step: Step, cost: float = 0) -> _Path:
    stage = Stage(step.node, step.live, step.bytes, copied_parts=step.copied_parts)
    return _Path(cost, path.extra_work, stage, path)


def _with_host(path: _Path, guest: Node, host: Node) -> tuple[_Path, int]:
    """`path` if all of `host` stays for as long as `guest` lies in it, and the most bytes then."""
    changed, more, peak = [], host.bytes - guest.bytes, 0
    while (stage := path.stage) and path.rest:
        if guest not in stage.live:
            needs = stage.group.needs if stage.group else stage.node.needs
            if needs.get(guest) is not Use.UPDATE or stage.node not in stage.live:
                break
            guest = stage.node
        if host not in stage.live:
            stage = stage._replace(outer_bytes=stage.outer_bytes + more)
        changed.append(path._replace(stage=stage))
        path, peak = path.rest, max(peak, stage.bytes)
    for each in reversed(changed):
        path = each._replace(rest=path)
    return path, peak


def _as_schedule(path: _Path) -> Schedule:
    stages, step = [], path
    while step.stage and step.rest:
        stages.append(step.stage)
        step = step.rest
    return Schedule(tuple(stages), path.extra_work, path.cost)


def _promising(paths: Mapping[State, _Path]) -> list[State]:
    """The states for which no other is cheaper to reach, smaller, and as far back."""
    kept: list[State] = []
    for state in sorted(paths, key=lambda state: (paths[state].cost, state.bytes)):
        size, position = state.bytes, state.position_of_largest
        if all(size < other.bytes or position < other.position_of_largest for other in kept):
            kept.append(state)
    cheapest, others = kept[: _BEAM // 2], kept[_BEAM // 2 :]
    return cheapest + sorted(others, key=attrgetter("bytes"))[: _BEAM // 2]
