"""Graph walks without recursion, for blocks and for calls."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

Vertex = TypeVar("Vertex", bound=Hashable)


def post_order(
    roots: Iterable[Vertex],
    successors: Callable[[Vertex], Iterable[Vertex]],
    seen: set[Vertex] | None = None,
) -> list[Vertex]:
    """What `roots` reach without passing through `seen`, each vertex after its successors."""
    seen = set() if seen is None else seen
    order = []
    for root in roots:
        if root in seen:
            continue
        seen.add(root)
        stack = [(root, iter(successors(root)))]
        while stack:
            vertex, pending = stack[-1]
            for successor in pending:
                if successor not in seen:
                    seen.add(successor)
                    stack.append((successor, iter(successors(successor))))
                    break
            else:
                order.append(vertex)
                stack.pop()
    return order


def components(
    vertices: Sequence[Vertex], successors: Callable[[Vertex], Iterable[Vertex]]
) -> list[list[Vertex]]:
    """The strongly connected components, each before those that it reaches (Kosaraju)."""
    predecessors: dict[Vertex, list[Vertex]] = {vertex: [] for vertex in vertices}
    for vertex in vertices:
        for successor in successors(vertex):
            predecessors[successor].append(vertex)
    seen: set[Vertex] = set()
    return [
        post_order([vertex], predecessors.__getitem__, seen)
        for vertex in reversed(post_order(vertices, successors))
        if vertex not in seen
    ]


def in_running_order(
    roots: Sequence[Vertex], successors: Callable[[Vertex], Iterable[Vertex]]
) -> list[Vertex]:
    """Reverse post-order, with each cycle finished before anything that it leads to."""
    order = post_order(roots, successors)[::-1]
    if len(order) < 3:
        return order
    ranks = {vertex: n for n, group in enumerate(components(order, successors)) for vertex in group}
    return sorted(order, key=ranks.__getitem__)
