"""Moves ops in the model: a home up to where it is needed, an allocation down to its birth."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from pydps._analysis.model import Access, Input, Kind, Model, Query, Storage, View
from pydps._analysis.order import Node, dominates, enclosing_scopes, meet
from pydps._analysis.speculation import runs_whenever
from pydps._analysis.symbolic import leaves_of, may_trap, sole_atom


@dataclass
class MovedOp:
    """An op that initializes a home, and that goes up to the new node `place`."""

    old: Node
    place: Node
    # The node that `place` directly precedes.
    follower: Node
    inputs: list[Input]


@dataclass
class Motion:
    """What has moved in a model, for the stage that makes the IR follow."""

    model: Model
    views: dict[View, None] = field(default_factory=dict)
    ops: list[MovedOp] = field(default_factory=list)
    # `dim` ops that now come before their buffer, or outlive it.
    stranded_queries: list[Query] = field(default_factory=list)

    def obstacle(self, view: View, place: Node) -> Node | None:
        """What keeps `view` from being defined before `place`, if anything does."""
        for step, target in _climb(view, place):
            if step.inputs is None:
                return step.place
            if step.parent is None and self._is_tied(step, target):
                return step.place
            if blocker := self.input_obstacle(step.inputs, step.place, target):
                return blocker
        return None

    def _is_tied(self, allocation: View, target: Node) -> bool:
        """Whether the allocation must not run at `target`."""
        storage, place = allocation.storage, allocation.place
        is_guarded = storage.is_temporary and not runs_whenever(self.model, place, target)
        # What guards it may be a check that it fits on the stack, or that its size makes sense.
        if is_guarded and (storage.kind is Kind.STACK or not _has_real_sizes(allocation)):
            return True
        # In a loop of blocks, the stack would grow with each round.
        if storage.kind is Kind.STACK and target.scope.repeats and not place.scope.repeats:
            return True
        return target.scope is not place.scope and _is_freed_with_its_scope(storage)

    def input_obstacle(self, inputs: Iterable[Input], source: Node, target: Node) -> Node | None:
        """An operand that cannot be computed at `target`."""
        for scalar in inputs:
            if scalar.definition and dominates(scalar.definition, target, strictly=True):
                continue
            if may_trap(scalar.expr) and not runs_whenever(self.model, source, target):
                return scalar.definition or source
            definitions = map(self.model.definition_of, leaves_of(scalar.expr))
            late = [node for node in definitions if not dominates(node, target, strictly=True)]
            if late:
                return max(late, key=lambda node: node.position)
        return None

    def hoist(self, view: View, place: Node) -> None:
        for step, target in list(_climb(view, place)):
            recompute_late(step.inputs or (), target)
            self.put(step, target)

    def sink(self, storage: Storage, place: Node) -> None:
        """Move an allocation down, and with it the views that came before `place`."""
        for view in storage.view.descendants():
            if dominates(view.place, place) and (view.is_moved or view.place is not place):
                self.put(view, place)
        stranded = [query for query in storage.queries if not dominates(place, query.node)]
        self.stranded_queries += stranded
        if stranded:
            storage.queries = [query for query in storage.queries if dominates(place, query.node)]

    def put(self, view: View, place: Node) -> None:
        view.place, view.is_moved = place, True
        self.views[view] = None

    def raise_op(self, accesses: list[Access], inputs: list[Input], follower: Node) -> Node:
        """Move the op that has just these accesses to directly before `follower`."""
        old = accesses[0].node
        follower.room /= 2
        position = follower.position - follower.room
        place = Node(old.op, old.address, follower.scope, position, position, room=follower.room)
        recompute_late(inputs, place)
        for access in accesses:
            storage = access.storage
            storage.remove(access)
            access.node = place
            storage.add([access])
            storage.be_born_by(place)
            self.hoist(access.view, place)
        self.ops.append(MovedOp(old, place, follower, inputs))
        return place


def recompute_late(inputs: Iterable[Input], place: Node) -> None:
    for scalar in inputs:
        if scalar.definition and not dominates(scalar.definition, place, strictly=True):
            scalar.definition = None


def _climb(view: View | None, place: Node) -> Iterator[tuple[View, Node]]:
    """The views that must move for `view` to be defined before `place`, and where to."""
    while view is not None and not view.is_defined_before(place):
        place = meet(view.place, place)
        yield view, place
        view = view.parent


def _has_real_sizes(allocation: View) -> bool:
    """Whether each size is a constant, or that of a buffer which exists."""
    return all(
        size >= 0 if isinstance(size, int) else (atom := sole_atom(size)) and atom.axis is not None
        for size in allocation.shape
    )


def _is_freed_with_its_scope(storage: Storage) -> bool:
    """Someone else frees the allocation, once for each run of the scope that it is in."""
    if storage.kind is Kind.STACK:
        holders = (scope.construct.node for scope in enclosing_scopes(storage.view.place))
        return any(node and node.op.name == "memref.alloca_scope" for node in holders)
    return storage.is_local and (
        bool(storage.pin) or any(end.node.op.name != "func.return" for end in storage.hand_overs)
    )
