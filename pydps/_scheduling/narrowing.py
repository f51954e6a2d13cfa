"""Finds the ops of whose result only a part is used, so that only that part need be computed."""

from collections import Counter, defaultdict

from pydps._scheduling.graph import Graph, Node
from pydps._scheduling.groups import Member
from pydps._scheduling.kinds import Pad, Slice, Structured
from pydps._scheduling.windows import Window, hull, volume

# An op is left whole if more than this share of it is used.
_MOST_USED = 0.75
_FEW = 12


def narrowed_ops(graph: Graph) -> list[Member]:
    """Consumers come before producers."""
    wanted: dict[Node, dict[Window, None]] = defaultdict(dict)
    for result in graph.results:
        wanted[result][result.whole] = None
    # By op, since each user of a fill has a node of its own for it.
    members, exposed = [], {node.op for node in graph.nodes if node.is_exposed}
    for node in reversed(graph.nodes):
        stays_whole = node.is_pinned or node.op in exposed
        windows = [node.whole] if stays_whole else list(wanted[node])
        member = _narrowed(node, windows)
        members += [member] if member else []
        for window in member.windows if member else windows:
            is_sliced = member or isinstance(node, Slice)
            demands = node.demands(window) if is_sliced else [n.whole for n in node.operands]
            for operand, demand in zip(node.operands, demands or (), strict=True):
                wanted[operand][demand] = None
            for each in node.captured:
                wanted[each][each.whole] = None
    # A shared fill would be repeated for each of its users. Its slices become fills anyway.
    copies = Counter(node.op for node in graph.nodes)
    members = [member for member in members if copies[member.node.op] < 3]
    return members if _is_worth_it(graph, {member.node for member in members}) else []


def _is_worth_it(graph: Graph, narrowed: set[Node]) -> bool:
    """Each step takes time in the size of the function, so many must promise to lower the peak."""
    made = [n for n in graph.nodes if isinstance(n, Structured) and n.operands and not n.is_view]
    inside, outside = ([n.bytes for n in made if (n in narrowed) == c] for c in (True, False))
    return bool(inside) and (len(inside) <= _FEW or max(inside) > max(outside, default=0))


def _narrowed(node: Node, windows: list[Window]) -> Member | None:
    if not windows or node.whole in windows or isinstance(node, Slice) or node.dynamic:
        return None
    wide = hull(windows) if len(windows) > 1 and isinstance(node, Structured | Pad) else None
    kept = [wide] if wide else windows
    is_small = sum(map(volume, kept)) <= _MOST_USED * volume(node.whole)
    if not is_small or any(node.demands(window) is None for window in kept):
        return None
    return Member(node, kept, [window for window in windows if window not in kept])
