"""Writes a plan into the IR: views, new types, and the marks that PDLL acts on."""

from __future__ import annotations

from pydps._analysis import convention
from pydps._analysis.decide import Plan
from pydps._analysis.merging import Placement
from pydps._analysis.model import WRITE, Storage
from pydps._analysis.waste import Waste
from pydps._mlir.ops import Builder, integer
from pydps._options import ALLOC_TO_ARG, COPY_REMOVAL
from pydps._stages import signatures
from pydps._stages.marks import PLACE, TO_ARG, TO_TARGET, UNUSED, Marks
from pydps._stages.moves import answer_queries, apply_motion, apply_types, erase_idle_casts


def apply_plan(plan: Plan, marks: Marks) -> None:
    motion, placements = plan.setting.motion, plan.placements
    for placement in placements:
        for free in placement.frees:
            marks.retire(free.op)
        for host in placement.hosts:
            marks.take_over_frees(host)
        if placement.required_alignment:
            _require_alignment(plan, *placement.required_alignment)
        if not all(root.is_local for root, _ in placement.allocation.storage.root().backing()):
            plan.setting.model.function.may_read_more = True
        motion.views[placement.allocation] = None
    apply_motion(motion, marks, dict(step for each in placements for step in each.steps))
    apply_types(motion.views, marks)
    for placement in placements:
        _mark(placement, marks, COPY_REMOVAL in plan.setting.options.patterns)
    for transfer in plan.idle:
        marks.retire(transfer.node.op)
    marks.suspect(view.value for view in motion.views)
    answer_queries(motion.stranded_queries, marks)
    erase_idle_casts(motion.views, marks)
    marks.sweep()


def _require_alignment(plan: Plan, number: int, alignment: int) -> None:
    function = plan.setting.model.function
    tags = function.argument_attributes()
    known = getattr(tags[number].get(convention.ALIGNMENT), "value", 0)
    tags[number][convention.ALIGNMENT] = integer(max(alignment, known))
    signatures.set_signature(function, function.result_types, tags, function.result_attributes())


def _mark(placement: Placement, marks: Marks, has_copy_removal: bool) -> None:
    """The program's own copy bears the mark if it joins the allocation to its home."""
    assert placement.allocation.parent is not None
    allocation, home = placement.allocation.value, placement.allocation.parent.value
    copy = placement.transfer and placement.transfer.op
    if copy and copy.name in ("memref.copy", "linalg.copy"):
        operands = list(copy.operands)
        if operands == [home, allocation]:
            return marks.place_by(copy, allocation, PLACE)
        if operands == [allocation, home] and placement.pattern == ALLOC_TO_ARG:
            return marks.place_by(copy, allocation, TO_ARG)
        if operands == [allocation, home] and has_copy_removal:
            return marks.place_by(copy, allocation, TO_TARGET)
    if copy:
        marks.retire(copy)
    return marks.place(allocation, home)


def remove_waste(waste: Waste, marks: Marks) -> None:
    for copy, fill in waste.refills:
        repeated = Builder.before(copy.node.op).clone(fill.target.node.op)
        repeated.operands[1], repeated.location = copy.target.view.value, copy.node.op.location
    for copy in (*waste.unread_copies, *(copy for copy, _ in waste.refills)):
        marks.retire(copy.node.op)
    for storage in waste.unread_temporaries:
        for access in storage.accesses:
            if access.effect & WRITE:
                marks.retire(access.node.op)
    for storage in waste.unread_temporaries:
        drop_allocation(storage, marks)
    marks.sweep()


def drop_allocation(storage: Storage, marks: Marks) -> None:
    """Nothing reads or writes it any more."""
    for free in storage.frees:
        marks.retire(free.node.op)
    marks.suspect(view.value for view in storage.view.descendants())
    marks.retire(storage.view.value.owner.operation, UNUSED)
    answer_queries(storage.queries, marks)
