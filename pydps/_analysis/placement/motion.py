"""Moves ops in the model: a home up to where it is needed, an allocation down to its birth."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from pydps._analysis.model.function_model import Model
from pydps._analysis.model.order import Node, dominates
from pydps._analysis.model.storage import Access, Input, Query, Storage, View
from pydps._analysis.queries.dependence import views_to_hoist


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
    """What has moved in a model, for the pass that makes the IR follow."""

    model: Model
    views: dict[View, None] = field(default_factory=dict)
    ops: list[MovedOp] = field(default_factory=list)
    # `dim` ops that now come before their buffer, or outlive it.
    stranded_queries: list[Query] = field(default_factory=list)

    def hoist(self, view: View, place: Node) -> None:
        for step, target in list(views_to_hoist(view, place)):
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
