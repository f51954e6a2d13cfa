"""Marks the writes that nothing reads, and turns a copy of a fill into a fill."""

from pydps._analysis.ops.effects import WRITE
from pydps._analysis.placement.waste import Waste, find_waste
from pydps._mlir.building import Builder
from pydps._passes.edits.marker import Marker
from pydps._passes.run import Changed, Run


def remove_waste(run: Run) -> Changed:
    found = [
        (plan.context.model, waste) for plan in run.settled_plans if (waste := find_waste(plan))
    ]
    for model, waste in found:
        if run.journal.decisions:
            run.journal.decisions.record_waste(model, waste)
        run.journal.note_assumption(model.function, waste.assumption)
        _remove(waste, Marker())
    return [model.function for model, _ in found]


def _remove(waste: Waste, marker: Marker) -> None:
    for copy, fill in waste.refills:
        repeated = Builder.before(copy.node.op).clone(fill.target.node.op)
        repeated.operands[1], repeated.location = copy.target.view.value, copy.node.op.location
    for copy in (*waste.unread_copies, *(copy for copy, _ in waste.refills)):
        marker.mark_dead(copy.node.op)
    for storage in waste.unread_temporaries:
        for access in storage.accesses:
            if access.effect & WRITE:
                marker.mark_dead(access.node.op)
    for storage in waste.unread_temporaries:
        marker.drop_allocation(storage)
    marker.sweep()
