"""Decides what to do about buffers that control flow joins.

An allocation that is yielded or passed to a block has no one place where it dies, so it can be
neither moved nor freed. There are three ways out, and each leaves ordinary temporaries:

  - A *slot* is one buffer outside the construct that every edge copies into.
  - *Hoisting* allocates before the branches instead of in them.
  - An *owning* join is handed a new buffer by every edge, and frees it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from pydps._analysis.functions import Overlap
from pydps._analysis.graphs import post_order
from pydps._analysis.ledger import Ledger
from pydps._analysis.model import (
    FREE,
    READ,
    WRITE,
    Access,
    Carrier,
    Input,
    Kind,
    Model,
    Storage,
    View,
)
from pydps._analysis.motion import Motion
from pydps._analysis.order import Node, dominates, enclosing_scopes, may_follow
from pydps._analysis.overlap import Overlaps
from pydps._analysis.proposal import is_whole_temporary
from pydps._analysis.reasons import Reason
from pydps._analysis.regions import WHOLE
from pydps._analysis.symbolic import at_most, leaves_of
from pydps._mlir.layouts import memory_space_of
from pydps._options import Options


@dataclass
class JoinPlan:
    motion: Motion
    # Joins that can only be one view, or that nothing uses.
    trivial: list[tuple[Carrier, View | None]] = field(default_factory=list)
    slots: list[Carrier] = field(default_factory=list)
    owners: list[Carrier] = field(default_factory=list)
    # Frees that go through a join, and the buffers that get frees of their own instead.
    frees: list[Node] = field(default_factory=list)
    orphans: list[Storage] = field(default_factory=list)
    # An edge that may copy only if written arguments overlap nothing.
    assumption: Node | None = None

    def __bool__(self) -> bool:
        return bool(self.trivial or self.slots or self.owners or self.frees or self.motion.views)


class _Joins:
    """What all tangles of one function need to know."""

    def __init__(self, model: Model, ledger: Ledger, options: Options) -> None:
        self.model, self.ledger, self.options = model, ledger, options
        self.carriers = [c for c in model.carriers if c.views[0].storage.kind is Kind.ALIAS]
        self.by_name = {each.views[0].storage: n for n, each in enumerate(self.carriers)}
        self._references = {tag.operands[0] for tag in ledger.reference_tags}

    def carries_a_tensor(self, carrier: Carrier) -> bool:
        is_reference = carrier.join.receivers[0] in self._references
        return self.model.function.was_bufferized and not is_reference

    @cached_property
    def whole_copies(self) -> Counter[Storage]:
        """How often each storage is copied from."""
        return Counter(c.source.storage for c in self.model.copies if c.source.region == WHOLE)

    @cached_property
    def overlaps(self) -> Overlaps:
        return Overlaps(self.model, self.options.args_may_alias)


def plan_joins(model: Model, ledger: Ledger, options: Options) -> JoinPlan:
    plan, joins = JoinPlan(Motion(model)), _Joins(model, ledger, options)
    if model.copies or model.function.was_bufferized or model.temporaries():
        plan.trivial = list(_trivial(joins.carriers))
    if not plan.trivial:
        seen: set[Storage] = set()
        for storage in model.storages:
            if storage.is_local and storage.pin and storage.aliases and storage not in seen:
                _Tangle(plan, joins, _connected(storage, seen)).resolve()
    if not plan:
        values = filter(joins.carries_a_tensor, joins.carriers)
        plan.slots = [each for each in values if _saves_a_buffer(model, each, joins.whole_copies)]
    return plan


def _saves_a_buffer(model: Model, carrier: Carrier, copied: Counter[Storage]) -> bool:
    """Whether a slot is likely to merge an incoming temporary with a copy of the result."""
    names = [view.storage for view in carrier.views]
    edges = [edge for edge in carrier.incoming if edge.storage not in names]
    return (
        len(edges) <= 1 + copied[names[-1]]
        and any(is_whole_temporary(edge) and _is_last_use(edge) for edge in edges)
        and not any(storage.pin or storage.frees for storage in names[-1].lineage())
        and _can_have_slot(model, carrier)
    )


def _is_last_use(edge: Access) -> bool:
    direct = (access for access in reversed(edge.storage.accesses) if access.through is None)
    return next(direct) is edge


def _can_have_slot(model: Model, carrier: Carrier) -> bool:
    place = slot_place(carrier)
    definitions = map(model.definition_of, leaves_of(*carrier.views[0].shape))
    return (
        place is not None
        and _is_allocatable(carrier)
        and all(dominates(node, place, strictly=True) for node in definitions)
    )


def _trivial(carriers: list[Carrier]) -> Iterator[tuple[Carrier, View | None]]:
    for carrier in carriers:
        choices = carrier.views[0].choices()
        if len(choices) == 1 and choices[0].is_defined_before(carrier.place) and choices[0].value:
            yield carrier, choices[0]
        elif all(_is_unused(view) for view in carrier.views):
            yield carrier, None


def _is_unused(view: View) -> bool:
    storage = view.storage
    return not (storage.accesses or storage.queries or view.children)


def _connected(start: Storage, seen: set[Storage]) -> list[Storage]:
    """Arguments and globals end the search: joins that share only those have nothing in common."""

    def neighbors(storage: Storage) -> list[Storage]:
        linked = [*storage.aliases, *(source.storage for source in storage.sources)]
        return [other for other in linked if other.is_local or other.kind is Kind.ALIAS]

    return post_order([start], neighbors, seen)


def _space_of(storage: Storage) -> str | None:
    return memory_space_of(storage.view.value.type)


def slot_place(carrier: Carrier) -> Node | None:
    """Before this op a slot can be allocated, if its sizes are known there."""
    if carrier.join.edges[0].successor is None:
        return carrier.construct.node
    dominator = carrier.views[0].place.scope.dominator
    return dominator.terminator if dominator else None


class _Tangle:
    """Local buffers, and the joins, selects and views that tie them together."""

    def __init__(self, plan: JoinPlan, joins: _Joins, members: list[Storage]) -> None:
        self._plan, self._joins, self._model = plan, joins, joins.model
        self._members = dict.fromkeys(members)
        self._roots = [storage for storage in members if storage.is_local]
        numbers = sorted(joins.by_name[each] for each in members if each in joins.by_name)
        carriers = [joins.carriers[number] for number in numbers]
        self._inner = [carrier for carrier in carriers if carrier.inner_allocations()]
        self._assumption: Node | None = None
        self._receivers = {view.storage: c for c in self._inner for view in c.views}

    def resolve(self) -> None:
        if self._model.tasks and any(storage.capture for storage in self._members):
            return  # A task may still read what an earlier round left.
        is_value = all(map(self._joins.carries_a_tensor, self._inner))
        is_clean = self._frees_are_ours()
        handed_over = [s for s in self._members if s.hand_overs and s.kind is Kind.ALIAS]
        if not self._inner:
            if is_clean and not handed_over:
                self._take_over_frees()
            return
        edges = [(carrier, edge) for carrier in self._inner for edge in carrier.incoming]
        may_copy = is_value or (
            is_clean
            and not self._depends_on_layout([edge for _, edge in edges])
            and all(
                s in self._receivers and all(r.is_local for r, _ in s.backing())
                for s in handed_over
            )
            and all(self._is_moved(edge) or self._never_changes(edge) for _, edge in edges)
        )
        has_slots = may_copy and all(map(self._can_have_slot, self._inner))
        is_owed = any(root.view.value in self._joins.ledger.owed_frees for root in self._roots)
        is_needed = is_value or is_owed or self._joins.options.workspace
        if has_slots and all(self._costs_no_copy(*pair) for pair in edges):
            self._plan.slots += self._inner
        elif is_needed and (is_clean or is_value) and not handed_over and self._hoist():
            pass
        elif is_needed and has_slots:
            self._plan.slots += self._inner
        elif is_value and all(map(_is_allocatable, self._inner)):
            for carrier in self._inner:
                (self._plan.slots if self._can_have_slot(carrier) else self._plan.owners).append(
                    carrier
                )
        else:
            return
        if self._inner[-1] in self._plan.slots[-1:]:
            self._plan.assumption = self._plan.assumption or self._assumption
        if is_clean:
            self._take_over_frees()

    def _frees_are_ours(self) -> bool:
        """No address is kept, and each free is a dealloc here of a buffer that is ours."""
        for storage in self._members:
            if storage.capture or (storage.pin and storage.pin.reason is not Reason.CARRIED):
                return False
            roots = [root for root, _ in storage.backing()] if storage.frees else []
            # A free through a cast to the default space is the only one that MLIR can lower.
            if not all(root.is_local and _space_of(root) == _space_of(storage) for root in roots):
                return False
        return True

    def _depends_on_layout(self, edges: list[Access]) -> bool:
        """A copy has the elements, but not what lies around them or how they overlap."""
        return any(edge.view.may_be_a_window() for edge in edges) and any(
            storage.needs_identity or storage.may_repeat for storage in self._members
        )

    def _take_over_frees(self) -> None:
        frees = [free.node for storage in self._members for free in storage.frees]
        if frees:
            self._plan.frees += frees
            self._plan.orphans += self._roots

    def _hoist(self) -> bool:
        motion, moves = self._plan.motion, []
        for carrier in self._inner:
            place = slot_place(carrier)
            for root in carrier.inner_allocations():
                if not (place and root.kind is Kind.HEAP) or root.hand_overs:
                    return False
                if _may_run_again(root.view.place, place):
                    return False
                if motion.input_obstacle(root.view.inputs or (), root.view.place, place):
                    return False
                # On a path that did not allocate it, a size may be negative.
                if not all(map(_is_never_negative, root.view.inputs or ())):
                    return False
                moves.append((root.view, place))
        for view, place in moves:
            motion.hoist(view, place)
        return True

    def _can_have_slot(self, carrier: Carrier) -> bool:
        return _can_have_slot(self._model, carrier)

    def _is_moved(self, edge: Access) -> bool:
        """Once it has gone along the edge, the buffer is used under the join's name alone."""
        source = edge.storage
        if not (source.is_local or source in self._receivers):
            return False
        names = post_order([source], lambda s: [a for a in s.aliases if a not in self._receivers])
        return not any(
            may_follow(access.node, edge.node, source.view.place)
            or (access.node is edge.node and access is not edge)
            for name in names
            for access in name.accesses
            if access.through is None and access.effect != FREE
        )

    def _never_changes(self, edge: Access) -> bool:
        """Nothing writes the buffer after the edge, under any name."""
        if any(storage.hand_overs for storage in self._members):
            return False  # The caller may write it.
        start = self._model.body.scopes[0].entry
        overlaps = self._joins.overlaps
        names = {root: Overlap.MAYBE for root, _ in edge.storage.backing()}
        written = [
            level
            for name, level in (
                *names.items(),
                *(r for root in names for r in overlaps.rivals(root)),
            )
            for access in name.accesses
            if access.effect & WRITE
            and may_follow(
                access.node, edge.node, start if access.through else access.storage.view.place
            )
        ]
        self._assumption = self._assumption or (edge.node if written else None)
        return Overlap.MAYBE not in written

    def _costs_no_copy(self, carrier: Carrier, edge: Access) -> bool:
        """Copy removal is likely to take this edge's copy, or another in exchange."""
        source = edge.storage
        if self._receivers.get(source) is carrier:
            return edge.view.uncast() is source.view
        if edge.view.uncast() is source.view and self._is_moved(edge):
            return not any(_are_live_together(view.storage, source) for view in carrier.views)
        is_repeated = any(dominates(view.place, edge.node, strictly=True) for view in carrier.views)
        return not is_repeated and any(self._joins.whole_copies[name] for name in self._receivers)


def _is_never_negative(size: Input) -> bool:
    op = size.definition.op if size.definition else None
    return at_most(0, size.expr) or (op is not None and op.name == "memref.dim")


def _is_allocatable(carrier: Carrier) -> bool:
    layout = carrier.views[0].layout
    return layout is not None and all(n is None or n >= 0 for n in layout.strides)


def _may_run_again(node: Node, place: Node) -> bool:
    """For one run of `place`."""
    inside = (s for s in enclosing_scopes(node) if s.depth >= place.scope.depth)
    return any(scope.repeats for scope in inside if scope is not place.scope)


def _are_live_together(old: Storage, new: Storage) -> bool:
    """A loop's body still reads the old value when it has begun to write the new one."""
    first = next((a for a in new.accesses if a.effect & WRITE and a.through is None), None)
    if first is None or not dominates(old.view.place, new.view.place, strictly=True):
        return False
    return any(
        access.node.position > first.node.position
        or (access.node is first.node and (access.index is None or access.index != first.index))
        for access in old.accesses
        if access.effect & (READ | WRITE)
    )
