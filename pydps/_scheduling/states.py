"""The states of the search, and the steps between them.

A state is the set of tensors that must be in buffers at some point of the program. Its last tensor
is made either by its op alone or by a group, and that step leads to the state before.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from pydps._scheduling.graph import Given, Graph, Node, Use
from pydps._scheduling.groups import Group
from pydps._scheduling.homes import step_back
from pydps._scheduling.kinds import Joined

# Homes that take no workspace. Other tensors may be computed in the first before the result is.
_OUT_PARAM, _UPDATED = Given(), Given()


@dataclass(eq=False)
class State:
    # Each tensor, with the tensor in whose buffer it lies.
    homes: dict[Node, Node]
    # That of the last of them, or of a pinned node if that comes later; -1 at the start.
    position: int
    # The bytes of each tensor's home. A shared one counts again, as it will outlast the other.
    bytes: int
    position_of_largest: int


class Step(NamedTuple):
    node: Node
    before: State
    live: Collection[Node]
    bytes: int
    # Groups that need the same buffers, cheapest first. Without any, the op runs as it is.
    groups: Sequence[Group] = ()
    # The inputs that end here in buffers of their own, if the result starts one.
    ending: Collection[Node] = ()
    copied_parts: tuple[Node, ...] = ()
    # Tensors that are read later too, and now turn out to lie in a larger buffer, with that buffer.
    hosted: Sequence[tuple[Node, Node]] = ()


class States:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._pinned = [node.position for node in graph.nodes if node.is_pinned]
        self._known: dict[object, State] = {}
        self._scratch = sum(n.bytes for n in graph.nodes if isinstance(n, Given) and n.is_scratch)
        made = (node for node in graph.results if not isinstance(node.storage, Given))
        self.end = self._state(
            {node.storage: _UPDATED if node in graph.updates else _OUT_PARAM for node in made},
            len(graph.nodes),
        )

    def alone(self, state: State) -> Step:
        return self._step(state, self._graph.nodes[state.position].needs)

    def by_groups(self, state: State, groups: Sequence[Group]) -> Step:
        root, needs = groups[0].root, groups[0].needs
        # A pad is filled just before the loop that writes into it, so no input can lie there too.
        if not root.has_start and state.homes.get(root, root).bytes > root.bytes:
            needs = dict.fromkeys(needs, Use.READ)
        return self._step(state, needs, groups)

    def with_copies(self, state: State) -> list[Step]:
        """For a concat: copy the parts for whose sake it would live before its largest is made."""
        node = self._graph.nodes[state.position]
        if not isinstance(node, Joined) or node.placement or node.op is None:
            return []
        largest = max(node.operands, key=attrgetter("bytes")).storage
        made = (
            part for part in dict.fromkeys(node.operands) if not isinstance(part.storage, Given)
        )
        parts = tuple(part for part in made if part.storage.position < largest.position)
        needs = node.needs | {part.storage: Use.READ for part in parts}
        return [self._step(state, needs)._replace(copied_parts=parts)] if parts else []

    def bytes_around(self, step: Step, group: Group) -> tuple[int, int]:
        """As `_beside_scratch`, if the result takes the finished rows of an input where it can."""
        source = max(step.ending, key=lambda node: group.savings.get(node, 0), default=step.node)
        saving = group.savings.get(source, 0)
        if not self._scratch:
            return step.bytes - saving, 0
        sizes = {node: node.bytes for node in step.live}
        apart = self._beside_scratch(sizes)
        if not saving:
            return apart
        both = sizes.pop(step.node) - saving
        if isinstance(source, Given):
            return self._beside_scratch(sizes)
        # Each such step starts lower than the last, for which an argument has no room.
        both += sizes.pop(source)
        outside, spare = self._beside_scratch(sizes)
        return min(apart, (outside + both, spare))

    def _beside_scratch(self, sizes: Mapping[Node, int]) -> tuple[int, int]:
        """The bytes that do not fit in dead donated arguments, and the bytes left in those."""
        if not self._scratch:
            return sum(sizes.values()), 0
        outside, spare = 0, self._scratch - sum(sizes[n] for n in sizes if isinstance(n, Given))
        for size in sorted((sizes[n] for n in sizes if not isinstance(n, Given)), reverse=True):
            outside, spare = (outside, spare - size) if size <= spare else (outside + size, spare)
        return outside, spare

    def _step(self, state: State, needs: Mapping[Node, Use], groups: Sequence[Group] = ()) -> Step:
        node, homes = self._graph.nodes[state.position], dict(state.homes)
        live = step_back(homes, node, needs, _UPDATED)
        size, _ = self._beside_scratch({each: each.bytes for each in live})
        is_new = bool(groups) and node in live and live.issuperset(needs)
        ending = [source for source in needs if is_new and source not in state.homes]
        hosted = [
            (source, homes[source])
            for source in needs
            if state.homes.get(source) is source and homes[source].bytes > source.bytes
        ]
        before = self._state(homes, node.position)
        return Step(node, before, live, size, groups, ending, hosted=hosted)

    def _state(self, homes: dict[Node, Node], before: int) -> State:
        pinned = bisect_left(self._pinned, before)
        made = [node.position for node in homes if not isinstance(node, Given)]
        position = max([-1, *made, *self._pinned[max(pinned - 1, 0) : pinned]])
        key = position, frozenset(homes.items())
        if key not in self._known:
            size = sum(home.bytes for home in homes.values())
            largest = max(homes, key=attrgetter("bytes", "position"), default=_OUT_PARAM)
            self._known[key] = State(homes, position, size, largest.position)
        return self._known[key]
