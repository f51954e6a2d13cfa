"""Carries out a plan for the joins of one function."""

from __future__ import annotations

from mlir import ir

from pydps._analysis.carriers import JoinPlan, slot_place
from pydps._analysis.graphs import post_order
from pydps._analysis.ledger import Ledger
from pydps._analysis.model import Access, Carrier, Storage, View
from pydps._mlir.joins import Edge, isolate_edges, remove_joins
from pydps._mlir.layouts import Layout
from pydps._mlir.ops import Builder, after_definition, is_used
from pydps._stages.buffers import (
    copy_of,
    erase_tags,
    new_buffer,
    new_copy,
    new_tag,
    padded_buffer,
    snapshot,
    substitute,
)
from pydps._stages.emit import Emitter
from pydps._stages.marks import Marks
from pydps._stages.moves import apply_motion


def apply_join_plan(plan: JoinPlan, marks: Marks) -> None:
    ledger = marks.ledger
    if isolate_edges(
        edge for carrier in (*plan.slots, *plan.owners) for edge in carrier.join.edges
    ):
        return  # The next round finds the same plan, with a block for each copy.
    for free in plan.frees:
        marks.retire(free.op)
    ledger.owed_frees.update(storage.view.value for storage in plan.orphans)
    apply_motion(plan.motion, marks, {})
    slots = {carrier: _new_slot(ledger, carrier) for carrier in plan.slots}
    _copy_along_edges(marks, slots, plan.owners)
    for carrier in plan.owners:
        ledger.owner_tags.append(new_tag(ledger, carrier.join.receivers[0]))
    removed = [*plan.slots, *(carrier for carrier, _ in plan.trivial)]
    erase_tags(ledger, {receiver for carrier in removed for receiver in carrier.join.receivers})
    # One choice may be the receiver of a join that is itself removed, so that one goes last.
    replaced = [*reversed(plan.trivial), *slots.items()]
    for carrier, choice in replaced:
        for view in carrier.views:
            _replace(marks, view, choice.value if isinstance(choice, View) else choice)
    for carrier in removed:
        marks.suspect(edge.value for edge in carrier.join.edges)
    marks.forget(receiver for carrier in removed for receiver in carrier.join.receivers)
    marks.forget(
        result for c in removed if (node := c.construct.node) for result in node.op.results
    )
    marks.sweep(remove_joins([carrier.join for carrier in removed]))


def release_owners(owners: list[Carrier], ledger: Ledger) -> None:
    """Their frees are written, so from now on they are like the joins that a user writes."""
    receivers = [carrier.join.receivers[0] for carrier in owners]
    erase_tags(ledger, set(receivers))
    ledger.reference_tags += [new_tag(ledger, receiver) for receiver in receivers]


def _new_slot(ledger: Ledger, carrier: Carrier) -> ir.Value:
    place, view = slot_place(carrier), carrier.views[0]
    assert place is not None and view.layout is not None
    builder = Builder.before(place.op)
    shape = Emitter(builder).values(
        size for size, known in zip(view.shape, view.layout.shape, strict=True) if known is None
    )
    if Layout.identity(view.layout.shape).implies(view.layout):
        lineage = view.storage.lineage()
        alignment = max(storage.alignment for storage in lineage)
        slot = new_buffer(ledger, builder, view.value.type, shape, alignment)
        if any(storage.frees or storage.view.value in ledger.owed_frees for storage in lineage):
            ledger.owed_frees.add(slot)
        return slot
    return padded_buffer(ledger, builder, view.value.type, shape)


def _copy_along_edges(marks: Marks, slots: dict[Carrier, ir.Value], owners: list[Carrier]) -> None:
    """All the values of one edge pass at once, so each is saved before a slot behind it changes."""
    ledger = marks.ledger
    receivers = {view.storage: carrier for carrier in slots for view in carrier.views}
    copies: list[tuple[Edge, ir.Value, ir.Value]] = []
    for carrier in owners:
        for edge in carrier.join.edges:
            marks.suspect([edge.value])
            edge.op.operands[edge.operand] = copy_of(ledger, Builder.before(edge.op), edge.value)
    for carrier, slot in slots.items():
        for edge, source in zip(carrier.join.edges, carrier.incoming, strict=True):
            if source.view.uncast() in carrier.views:
                continue
            behind = [receivers[s] for s in _names_behind(source, receivers) if s in receivers]
            value = edge.value
            if any(access.node is source.node for other in behind for access in other.incoming):
                value = snapshot(ledger, Builder.before(edge.op), value, value.type)
            copies.append((edge, value, slot))
    for edge, value, slot in copies:
        new_copy(ledger, Builder.before(edge.op), value, slot)


def _names_behind(source: Access, receivers: dict[Storage, Carrier]) -> list[Storage]:
    def sources(storage: Storage) -> list[Storage]:
        return [] if storage in receivers else [access.storage for access in storage.sources]

    return post_order([source.storage], sources)


def _replace(marks: Marks, receiver: View, value: ir.Value | None) -> None:
    if value is None:
        marks.release(receiver.value)
    elif is_used(receiver.value):
        builder = Builder(after_definition(value), receiver.value.location)
        if not substitute(marks, builder, receiver, value):
            # The program's own casts vouch for this one.
            receiver.value.replace_all_uses_with(builder.cast(value, receiver.value.type))
