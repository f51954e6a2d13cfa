"""Makes ordinary temporaries of the buffers that meet at joins. `join_plans.py` says how."""

from collections import defaultdict

from mlir import ir

from pydps._analysis.model.function_model import BufferJoin
from pydps._analysis.model.storage import Access, Kind, Storage, View
from pydps._analysis.ops.annotations import OWNER, REFERENCE
from pydps._analysis.placement.join_plans import JoinPlan, plan_joins, shared_buffer_place
from pydps._graphs import post_order
from pydps._mlir.building import Builder, after_definition
from pydps._mlir.joins import Edge, isolate_edges, remove_joins
from pydps._mlir.layouts import Layout
from pydps._mlir.ops import is_used
from pydps._passes.edits.annotate import annotate_join, drop_join_annotations, promise_free
from pydps._passes.edits.emitter import Emitter
from pydps._passes.edits.marker import Marker
from pydps._passes.edits.moves import apply_motion
from pydps._passes.edits.new_buffers import (
    buffer_for_join,
    copy_of,
    is_freed,
    new_copy,
    padded_buffer,
    snapshot,
    substitute,
)
from pydps._passes.frees.plan_frees import free_temporaries
from pydps._passes.place.carry_sizes import Corners, carry_sizes, new_corners
from pydps._passes.run import Changed, Run


def resolve_joins(run: Run) -> Changed:
    plans = [
        plan for model in run.program.models.values() if (plan := plan_joins(model, run.options))
    ]
    for plan in plans:
        run.journal.note_assumption(plan.motion.model.function, plan.assumption)
        _apply(plan, Marker())
    return [plan.motion.model.function for plan in plans]


def release_owners(run: Run) -> Changed:
    """Write the frees of the joins that own their buffer. They are then like a user's joins."""
    changed = []
    for model in run.program.models.values():
        if owners := [join for join in model.joins if join.views[0].storage.kind is Kind.RECEIVED]:
            changed.append(model.function)
            free_temporaries(model, run.journal)
            drop_join_annotations(owners)
            for join in owners:
                annotate_join(join, REFERENCE)
    return changed


def _apply(plan: JoinPlan, marker: Marker) -> None:
    if isolate_edges(edge for join in (*plan.shared, *plan.owners) for edge in join.edges):
        return  # The next round finds the same plan, with a block for each copy.
    for free in plan.frees:
        marker.mark_dead(free.op)
    for storage in plan.orphans:
        promise_free(storage.view.value)
    apply_motion(plan.motion, marker, {})
    shared = {join: _new_shared_buffer(join) for join in plan.shared if join not in plan.bounds}
    corners = new_corners(plan.bounds)
    _copy_along_edges(marker, shared, corners, plan.owners)
    for join in plan.owners:
        annotate_join(join, OWNER)
    removed = [*shared, *(join for join, _ in plan.trivial)]
    drop_join_annotations([*removed, *corners])
    carry_sizes(marker, corners)
    # One choice may be the receiver of a join that is itself removed, so that one goes last.
    replaced = [*reversed(plan.trivial), *shared.items()]
    for join, choice in replaced:
        for view in join.views:
            _replace(marker, view, choice.value if isinstance(choice, View) else choice)
    for join in removed:
        marker.recheck(edge.value for edge in join.edges)
    marker.forget(receiver for join in removed for receiver in join.receivers)
    marker.forget(
        result for c in removed if (node := c.construct.node) for result in node.op.results
    )
    marker.sweep(remove_joins(removed))


def _new_shared_buffer(join: BufferJoin) -> ir.Value:
    place, view = shared_buffer_place(join), join.views[0]
    assert place is not None and view.layout is not None
    builder = Builder.before(place.op)
    shape = Emitter(builder).values(
        size for size, known in zip(view.shape, view.layout.shape, strict=True) if known is None
    )
    if Layout.identity(view.layout.shape).implies(view.layout):
        return buffer_for_join(builder, view, view.value.type, shape)
    return padded_buffer(builder, view.value.type, shape, needs_a_free=is_freed(view))


def _copy_along_edges(
    marker: Marker,
    shared: dict[BufferJoin, ir.Value],
    corners: dict[BufferJoin, Corners],
    owners: list[BufferJoin],
) -> None:
    """Add the copies on each edge. All pass at once, so a source that changes is saved first."""
    homes: dict[BufferJoin, ir.Value | Corners] = {**shared, **corners}
    receivers = {view.storage: join for join in homes for view in join.views}
    sharing: dict[int, list[BufferJoin]] = defaultdict(list)
    for join, home in homes.items():
        sharing[id(home)].append(join)
    copies: list[tuple[Edge, ir.Value, ir.Value | Corners]] = []
    for join in owners:
        for edge in join.edges:
            marker.recheck([edge.value])
            edge.op.operands[edge.operand] = copy_of(Builder.before(edge.op), edge.value)
    for join, home in homes.items():
        for edge, source in zip(join.edges, join.incoming, strict=True):
            view = source.view.uncast()
            sender = receivers.get(view.storage)
            if sender and homes[sender] is home and view in sender.views:
                continue
            behind = [receivers[s] for s in _names_behind(source, receivers) if s in receivers]
            changing = (each for other in behind for each in sharing[id(homes[other])])
            value = edge.value
            if any(access.node is source.node for other in changing for access in other.incoming):
                value = snapshot(Builder.before(edge.op), value, value.type)
            copies.append((edge, value, home))
    for edge, value, home in copies:
        builder = Builder.before(edge.op)
        if isinstance(home, Corners):
            home = home.at(builder, builder.dynamic_sizes(value))
        new_copy(builder, value, home)


def _names_behind(source: Access, receivers: dict[Storage, BufferJoin]) -> list[Storage]:
    def sources(storage: Storage) -> list[Storage]:
        return [] if storage in receivers else [access.storage for access in storage.sources]

    return post_order([source.storage], sources)


def _replace(marker: Marker, receiver: View, value: ir.Value | None) -> None:
    if value is None:
        marker.release(receiver.value)
    elif is_used(receiver.value):
        builder = Builder(after_definition(value), receiver.value.location)
        if not substitute(marker, builder, receiver, value):
            # The program's own casts vouch for this one.
            receiver.value.replace_all_uses_with(builder.cast(value, receiver.value.type))
