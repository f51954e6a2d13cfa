"""What the search wants to know of each node, worked out once."""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping, Sequence
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from pydps._graphs import post_order
from pydps._scheduling.graph import Given, Graph, Node
from pydps._scheduling.kinds import Reshape, Structured
from pydps._scheduling.windows import Window

# A chain of more ops than this is not light, however cheap each is.
_LIGHT_DEPTH = 12
# A skip lives through this share of its graph's ops, and takes at most this share of the work.
_SKIP_SHARE = 0.25


class Traits(NamedTuple):
    # Nodes that follow from arguments and constants without a reduction, with the work for that.
    light: Mapping[Node, int]
    # Nodes that may be worth a buffer: results, and what no elementwise op makes as small.
    stops: frozenset[Node]
    # Nodes that no group can go on from: a result, or what only such ops use that cannot be tiled.
    last: frozenset[Node]
    # Arguments and constants that are not donated, and their slices and reshapes.
    free: frozenset[Node]
    # Tensors that are made early and used late, as in a U-Net, with all that they are made from.
    skips: frozenset[Node]
    # `Node.demands`, remembered: groups with different roots ask for the same windows.
    demands: Callable[[Node, Window], Sequence[Window] | None]

    @staticmethod
    def of(graph: Graph) -> Traits:
        depths: dict[Node, int] = {}
        light: dict[Node, int] = {}
        for node in graph.nodes:
            sources = [each for each in node.operands if not is_given(each)]
            is_cheap = can_fuse(node) and not (isinstance(node, Structured) and node.reductions)
            if is_cheap and all(each in light for each in sources):
                depths[node] = 1 + max((depths[each] for each in sources), default=0)
                if depths[node] <= _LIGHT_DEPTH:
                    light[node] = node.work + sum(light[each] for each in sources)
        free = (
            n for n in graph.nodes if is_given(n) and not getattr(n.storage, "is_scratch", False)
        )
        return Traits(
            light,
            frozenset((*filter(_is_stop, graph.nodes), *(node.storage for node in graph.results))),
            _last_nodes(graph),
            frozenset(free),
            _skips(graph, light),
            cache(lambda node, window: node.demands(window)),
        )


def is_given(node: Node) -> bool:
    """Whether it is an argument or a constant, or a slice or a reshape of one."""
    while node.is_view and not isinstance(node, Structured):
        node = node.operands[0]
    return isinstance(node, Given)


def can_fuse(node: Node) -> bool:
    return type(node) not in (Node, Given) and not node.is_pinned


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


def _last_nodes(graph: Graph) -> frozenset[Node]:
    continued = {
        source
        for node in graph.nodes
        if can_fuse(node) and not node.is_view
        for source in node.needs
    }
    results = {node.storage for node in graph.results}
    return frozenset(n for n in graph.nodes if n in results or not (n in continued or n.is_pinned))


def _skips(graph: Graph, light: Container[Node]) -> frozenset[Node]:
    found: set[Node] = set()
    ends = {storage: node.position for node in graph.nodes for storage in node.needs}
    for node, end in ends.items():
        if node not in light and end - node.position >= _SKIP_SHARE * len(graph.nodes):
            sources = post_order([node], attrgetter("operands"))
            if sum(each.work for each in sources) <= _SKIP_SHARE * graph.arithmetic:
                found.update(sources)
    return frozenset(found)
