"""Writes each function's plan into the IR: views, new types, and the marks that PDLL acts on.

%t = memref.alloc()                    %part = memref.subview %home
producer outs(%t)               =>     %t = memref.alloc()              (with the type of %part)
%part = memref.subview %home           producer outs(%t)
memref.copy %t, %part                  memref.copy %t, %part {pydps.to_target}
"""

from pydps._analysis.ops.annotations import READS_BACK
from pydps._analysis.ops.marks import COPIES, PLACE, TO_ARG, TO_TARGET
from pydps._analysis.placement.decide import Plan
from pydps._analysis.placement.merging import Placement
from pydps._options import ALLOC_TO_ARG, COPY_REMOVAL
from pydps._passes.edits.annotate import annotate, promise_free
from pydps._passes.edits.marker import Marker
from pydps._passes.edits.moves import apply_motion, apply_types, erase_idle_casts
from pydps._passes.edits.signatures import write_signature
from pydps._passes.run import Changed, Run


def place_allocations(run: Run) -> Changed:
    plans = [plan for plan in run.plans if plan.changes_anything]
    for plan in plans:
        if run.journal.decisions:
            run.journal.decisions.record_plan(plan)
        run.journal.note_assumption(plan.context.model.function, plan.assumption)
        _apply(plan, Marker())
    return [plan.context.model.function for plan in plans]


def _apply(plan: Plan, marker: Marker) -> None:
    function = plan.context.model.function
    motion, placements = plan.context.motion, plan.placements
    for placement in placements:
        for free in placement.frees:
            marker.mark_dead(free.op)
        for host in placement.hosts:
            marker.take_over_frees(host)
            if placement.frees and host.view.value.type.memory_space is not None:
                promise_free(host.view.value)  # There, only what the program freed is freed.
        if placement.required_alignment:
            write_signature(
                function.op, function.signature.with_alignment(*placement.required_alignment)
            )
        if not all(root.is_local for root, _ in placement.allocation.storage.root().backing()):
            annotate(function.op, READS_BACK)
        motion.views[placement.allocation] = None
    apply_motion(motion, marker, dict(step for each in placements for step in each.steps))
    apply_types(motion.views, marker)
    for placement in placements:
        _mark(placement, marker, COPY_REMOVAL in plan.context.options.patterns)
    for transfer in plan.idle:
        marker.mark_dead(transfer.node.op)
    marker.recheck(view.value for view in motion.views)
    marker.answer(motion.stranded_queries)
    erase_idle_casts(motion.views, marker)
    marker.sweep()


def _mark(placement: Placement, marker: Marker, has_copy_removal: bool) -> None:
    """Mark the program's own copy if it joins the allocation to its home, or else a new one."""
    assert placement.allocation.parent is not None
    allocation, home = placement.allocation.value, placement.allocation.parent.value
    copy = placement.transfer and placement.transfer.op
    if copy and copy.name in COPIES:
        operands = list(copy.operands)
        if operands == [home, allocation]:
            return marker.mark(copy, PLACE)
        if operands == [allocation, home] and placement.pattern == ALLOC_TO_ARG:
            return marker.mark(copy, TO_ARG)
        if operands == [allocation, home] and has_copy_removal:
            return marker.mark(copy, TO_TARGET)
    if copy:
        marker.mark_dead(copy)
    return marker.place(allocation, home)
