"""The order in which a function's ops run.

Every kind of control flow is one shape here: a construct is a small graph of scopes, and a scope
is a run of nodes. `scf.if` has two entry scopes; a loop has one that succeeds itself; a region of
several blocks has a scope for each.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from mlir import ir

from pydps._analysis.model.symbolic import Atom, Expr
from pydps._graphs import components


@dataclass(eq=False, slots=True)
class Node:
    """An op, and the place just before it. Positions follow the text; nested ops end at `end`."""

    op: ir.Operation
    address: int
    scope: Scope
    position: float
    end: float
    # How many ops before this one touch memory, and how many touch or allocate it.
    work_before: int = 0
    traffic_before: int = 0
    traffic_after: int = 0
    construct: Construct | None = None
    # The room below `position` that is still free for ops that move here.
    room: float = 1.0

    def contains(self, other: Node) -> bool:
        return self.position <= other.position <= self.end


class Induction(NamedTuple):
    """A loop's induction variable and its range. A bound is None if it is not known."""

    variable: Atom
    start: Expr | None
    stop: Expr | None
    step: Expr


@dataclass(eq=False)
class Construct:
    """A function's body or an op with regions, as a graph of scopes."""

    node: Node | None = None  # None for the function itself.
    scopes: list[Scope] = field(default_factory=list)
    entries: list[Scope] = field(default_factory=list)
    inductions: list[Induction] = field(default_factory=list)
    may_be_skipped: bool = False
    is_parallel: bool = False
    # An unknown op: it may run its regions at any time, on any thread.
    is_opaque: bool = False

    def analyze_graph(self) -> None:
        """Find cycles and dominators. The scopes of each region are in running order."""
        for component in components(self.scopes, lambda scope: scope.successors):
            for scope in component:
                scope.repeats = len(component) > 1 or scope in scope.successors or self.is_parallel
        changed = len(self.scopes) > 1
        while changed:
            changed = False
            for scope in self.scopes:
                if scope.starts_region or scope.dominator:
                    for successor in scope.successors:
                        changed |= not successor.starts_region and successor.dominate_from(scope)


@dataclass(eq=False)
class Scope:
    """A block, with its place in the graph of its construct."""

    construct: Construct
    block: ir.Block
    depth: int
    index: int
    # The depth of the innermost scope around it, or itself, that belongs to an unknown op.
    opaque_depth: int = 0
    starts_region: bool = True
    is_exit: bool = True
    is_reachable: bool = True
    repeats: bool = False
    successors: list[Scope] = field(default_factory=list)
    dominator: Scope | None = None
    # Stands for the block's arguments; it precedes every op.
    entry: Node = field(init=False)
    terminator: Node = field(init=False)

    def dominate_from(self, predecessor: Scope) -> bool:
        known = self.dominator
        self.dominator = _common_dominator(known, predecessor) if known else predecessor
        return self.dominator is not known

    def contains(self, node: Node) -> bool:
        return self.entry.position <= node.position <= self.terminator.end


def _common_dominator(left: Scope, right: Scope) -> Scope | None:
    """The nearest scope that dominates both, or None for scopes of different regions."""
    while left is not right:
        if left.index < right.index:
            left, right = right, left
        if left.dominator is None:
            return None
        left = left.dominator
    return left


def lifted(node: Node, depth: int) -> Node:
    """The op that holds `node` in a scope of that depth."""
    while node.scope.depth > depth:
        assert node.scope.construct.node is not None
        node = node.scope.construct.node
    return node


def enclosing_scopes(node: Node) -> list[Scope]:
    """The scope of `node` and those around it, innermost first."""
    scopes = [node.scope]
    while holder := scopes[-1].construct.node:
        scopes.append(holder.scope)
    return scopes


def dominates(first: Node, second: Node, *, strictly: bool = False) -> bool:
    """Whether every run reaches `first` before `second`; `strictly`, finishes it before."""
    scope = first.scope
    if second.scope is not scope:
        second = lifted(second, scope.depth)
        if second.scope is not scope:
            same_construct = second.scope.construct is scope.construct
            return same_construct and _common_dominator(scope, second.scope) is scope
    return first.position < second.position or (first is second and not strictly)


def meet(left: Node, right: Node) -> Node:
    """The latest place that dominates both."""
    depth = min(left.scope.depth, right.scope.depth)
    while True:
        left, right = lifted(left, depth), lifted(right, depth)
        if left.scope is right.scope:
            return left if left.position <= right.position else right
        if left.scope.construct is right.scope.construct:
            if common := _common_dominator(left.scope, right.scope):
                return next((n for n in (left, right) if n.scope is common), common.terminator)
            if depth == 0:  # One of them is unreachable.
                return left if left.scope.is_reachable else right
        depth -= 1


def outside_loops(node: Node, definition: Node) -> Node:
    """The latest place that dominates `node` and runs at most once for each `definition`."""
    place = node
    while node.scope is not definition.scope:
        scope = node.scope
        outer = scope.dominator.terminator if scope.dominator else scope.construct.node
        if outer is None:
            return definition
        if scope.repeats:
            place = outer
        node = outer
    return place


def may_follow(later: Node, earlier: Node, definition: Node) -> bool:
    """Whether `later` may run after `earlier` has begun, with no run of `definition` between."""
    for depth in range(min(later.scope.depth, earlier.scope.depth), definition.scope.depth - 1, -1):
        second, first = lifted(later, depth), lifted(earlier, depth)
        if second.scope.construct is not first.scope.construct:
            continue
        if second.scope is first.scope and second is not first and second.position > first.position:
            return True
        if first is earlier and later is not earlier and earlier.contains(later):
            return True
        seen, pending = {definition.scope}, list(first.scope.successors)
        while pending:
            if (scope := pending.pop()) not in seen:
                if scope is second.scope:
                    return True
                seen.add(scope)
                pending += scope.successors
        if first.scope.construct.is_parallel and first.scope is not definition.scope:
            return True
    return False
