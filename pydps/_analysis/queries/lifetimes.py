"""From where to where a local buffer must exist, and how big it is."""

from typing import NamedTuple

from pydps._analysis.model.order import Node, Scope, dominates, lifted
from pydps._analysis.model.storage import Storage, View
from pydps._analysis.model.symbolic import estimate
from pydps._analysis.ops.effects import FREE, HAND_OVER
from pydps._graphs import post_order
from pydps._mlir.elements import DataLayout

# What each dynamic size counts as in estimates and reports.
NOMINAL_SIZE = 4
_DEFAULT_LAYOUT = DataLayout()


def estimated_bytes(view: View) -> int:
    total = _DEFAULT_LAYOUT.size(view.value.type.element_type) or 0
    for size in view.shape:
        total *= size if isinstance(size, int) else max(estimate(size, NOMINAL_SIZE), 0)
    return total


class Lifetime(NamedTuple):
    # It is live only between these two positions.
    start: float
    end: float
    # Where it dies: after these nodes, and on these edges, given by scope and successor number.
    last_uses: list[Node]
    dying_edges: list[tuple[Scope, int]]


def lifetime_of(storage: Storage, birth: Node, *, to_end_of_scope: bool = False) -> Lifetime:
    """The life of a buffer that is allocated at `birth` and that nobody else frees."""
    home = birth.scope
    users = [access.node for access in storage.accesses if access.effect != FREE]
    users += [node for node, _ in storage.queries if dominates(birth, node)]
    for given in storage.hand_overs:
        users = [user for user in users if not dominates(given.node, user, strictly=True)]
    if to_end_of_scope:
        ends = [scope.terminator for scope in home.construct.scopes]
        users += [end for end in ends if dominates(birth, end)]
    last = {home: birth}
    for user in users:
        node = user if user.scope is home else lifted(user, home.depth)
        if node.position > last.setdefault(node.scope, node).position:
            last[node.scope] = node
    given_away = {access.node for access in storage.hand_overs if access.effect & HAND_OVER}
    if len(last) == 1:
        end = last[home]
        return Lifetime(birth.position, end.end, [] if end in given_away else [end], [])
    return _across_blocks(birth, last, given_away)


def _across_blocks(birth: Node, last: dict[Scope, Node], given_away: set[Node]) -> Lifetime:
    home = birth.scope
    predecessors: dict[Scope, list[Scope]] = {scope: [] for scope in home.construct.scopes}
    for scope in predecessors:
        for successor in scope.successors:
            predecessors[successor].append(scope)
    live_in = set(post_order(last, predecessors.__getitem__, seen={home}))
    positions, last_uses, dying_edges = [birth.position], [], []
    for scope in predecessors:
        if scope is not home and scope not in live_in:
            continue
        if scope is not home:
            positions.append(scope.entry.position)
        if live_in.isdisjoint(scope.successors):
            positions.append(last[scope].end)
            last_uses += [] if last[scope] in given_away else [last[scope]]
        else:
            positions.append(scope.terminator.end)
            successors = enumerate(scope.successors)
            dying_edges += [(scope, n) for n, successor in successors if successor not in live_in]
    return Lifetime(min(positions), max(positions), last_uses, dying_edges)
