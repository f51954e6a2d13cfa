"""Finds the ops that free memory, and could run earlier than they do."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pydps._scheduling.graph import Given, Graph, Node
from pydps._scheduling.kinds import Slice, Structured
from pydps._scheduling.traits import Traits

# So many ops may run early together: a weight's whole update, say.
_LONGEST_RUN = 48
# They must free this share of the largest tensor.
_LEAST_GAIN = 1 / 32
# A slice is worth a copy if its source is at least so many times its size.
_SMALL_SLICE = 4


class Reordering(NamedTuple):
    early: list[Node]
    # Those of them that are slices, and get a buffer so that their source can go.
    copied: list[Node]


def reordering(graph: Graph, *, may_copy: bool) -> Reordering:
    """Light nodes need no place of their own: they move with whatever needs them."""
    run, found = _Run(graph, Traits.of(graph).light, may_copy), Reordering([], [])
    least_gain = int(_LEAST_GAIN * max(n.bytes for n in graph.nodes if not isinstance(n, Given)))
    for node in graph.nodes:
        if node not in run.done:
            run.execute(node)
            for each in run.freeing_ops(node, least_gain):
                found.early.append(each)
                found.copied.extend([each] if each in run.copied else [])
    # A view goes early only for a user's sake: a transpose may yet turn out to be a copy.
    wanted: set[Node] = set()
    for node in reversed(found.early):
        if not node.is_view or node in run.copied or not wanted.isdisjoint(node.users):
            wanted.add(node)
    return found._replace(early=[node for node in found.early if node in wanted])


class _Run:
    """The program, up to some op."""

    def __init__(self, graph: Graph, light: Mapping[Node, int], may_copy: bool) -> None:
        self._graph, self._light, self._may_copy = graph, light, may_copy
        self._results = {result.storage for result in graph.results}
        self.done: set[Node] = set()
        self.copied: set[Node] = set()
        # For each tensor, its users that are yet to run. A view counts until its own have.
        self._waiting = Counter({node: len(node.users) for node in graph.nodes})
        asserting = (n.position for n in graph.nodes if n.is_pinned and isinstance(n, Structured))
        self._barriers = [len(graph.nodes), *reversed(list(asserting))]

    def execute(self, node: Node, sign: int = 1) -> int:
        """Run `node`, or with the sign -1 undo that. Gives the change in live bytes."""
        (self.done.add if sign > 0 else self.done.remove)(node)
        if self._is_view(node):
            return 0
        return self._bytes(node) - sum(self._release(each, sign) for each in _sources(node))

    def _release(self, node: Node, sign: int) -> int:
        was_dead = not self._waiting[node]
        self._waiting[node] -= sign
        if self._waiting[node] and not was_dead:
            return 0
        return self._release(node.operands[0], sign) if self._is_view(node) else self._bytes(node)

    def _is_view(self, node: Node) -> bool:
        return node.is_view and node not in self.copied

    def _bytes(self, node: Node) -> int:
        is_free = isinstance(node, Given) or node in self._results or node in self._light
        return 0 if is_free else node.bytes

    def freeing_ops(self, last: Node, least_gain: int) -> list[Node]:
        """The ops that are ready after `last` and together free enough, if they are not next."""
        while self._barriers and self._barriers[-1] <= last.position:
            self._barriers.pop()
        ready = {user for each in (last, *_sources(last)) for user in each.users}
        tried: list[Node] = []
        change, best, count = 0, -least_gain, 0
        while len(tried) < _LONGEST_RUN and (node := self._next(ready, last, bool(tried))):
            is_small = isinstance(node, Slice) and node.bytes * _SMALL_SLICE <= node.storage.bytes
            if is_small and self._may_copy:
                self.copied.add(node)
            change += self.execute(node)
            tried.append(node)
            ready.update(node.users)
            if change < best:
                best, count = change, len(tried)
        # To free it earlier helps only if something sizeable is made in the meantime.
        end = max((node.position for node in tried[:count]), default=0)
        passed = (n for n in self._graph.nodes[last.position : end] if n not in tried[:count])
        if not any(
            self._is_work(n) and n.bytes > least_gain and (n in tried or n not in self.done)
            for n in passed
        ):
            count = 0
        for node in reversed(tried[count:]):
            self.execute(node, -1)
            self.copied.discard(node)
        return tried[:count]

    def _next(self, candidates: set[Node], last: Node, has_begun: bool) -> Node | None:
        for node in sorted(candidates - self.done, key=lambda node: node.position):
            if self._may_run(node, last) and (has_begun or self._overtakes(node, last)):
                return node
        return None

    def _may_run(self, node: Node, last: Node) -> bool:
        is_free = node.epoch == last.epoch and node.position < self._barriers[-1]
        sources = [each for each in _sources(node) if not self._is_light(each)]
        if not (is_free and not node.is_pinned and sources and self.done.issuperset(sources)):
            return False
        is_no_larger = node.bytes <= max(each.bytes for each in sources)
        return is_no_larger and not any(self._overwrites_too_soon(node))

    def _overwrites_too_soon(self, node: Node) -> Iterator[bool]:
        """An update of an argument waits for that argument's other readers."""
        for source in (each for each in node.operands if isinstance(each, Given)):
            if (source.shape, source.element) == (node.shape, node.element):
                yield from (self._is_pending(user, node) for user in source.users)

    def _is_pending(self, user: Node, update: Node) -> bool:
        if user.is_view or user in self._light:
            return any(self._is_pending(each, update) for each in user.users)
        return user.position < update.position and user not in self.done

    def _is_light(self, node: Node) -> bool:
        return isinstance(node.storage, Given) or node in self._light

    def _overtakes(self, node: Node, last: Node) -> bool:
        between = self._graph.nodes[last.position + 1 : node.position]
        return any(self._is_work(each) and each not in self.done for each in between)

    def _is_work(self, node: Node) -> bool:
        return not (node.is_view or self._is_light(node))


def _sources(node: Node) -> list[Node]:
    return list(dict.fromkeys((*node.operands, *node.captured)))
