"""Places the remaining temporaries in views of one buffer that the caller provides.

Callees come first. A call to one that has a workspace gets a temporary to pass, and that is
planned like any other.
"""

from __future__ import annotations

from collections.abc import Mapping

from mlir import ir

from pydps._analysis import convention
from pydps._analysis.decide import Plan
from pydps._analysis.delays import find_delays
from pydps._analysis.functions import Function, Use
from pydps._analysis.lives import lives_of
from pydps._analysis.model import OVERWRITE, Model
from pydps._analysis.program import Program
from pydps._analysis.workspace import ALIGNMENT, WorkspacePlan, plan_workspace, plannable
from pydps._mlir.ops import DYNAMIC, Builder, integer, nested_ops
from pydps._report.journal import Journal
from pydps._stages import signatures
from pydps._stages.buffers import new_buffer
from pydps._stages.emit import Emitter
from pydps._stages.marks import Marks
from pydps._stages.split_lives import split_lives


def split_all_lives(program: Program, plans: Mapping[Function, Plan]) -> bool:
    """A buffer that is overwritten whole need not keep its bytes in between. True if any was."""
    models = [plan.setting.model for plan in plans.values()]
    lives = [life for model in models for each in plannable(model) for life in lives_of(each)]
    split_lives(lives, Marks(program.ledger))
    return bool(lives)


def delay_initializers(program: Program, plans: Mapping[Function, Plan]) -> bool:
    """True if any op has moved."""
    marks = Marks(program.ledger)
    delays = [
        each for plan in plans.values() for each in find_delays(plan, plannable(plan.setting.model))
    ]
    for node, until, source in sorted(delays, key=lambda delay: delay.node.position):
        node.op.move_before(until.op)
        if source:
            marks.take_over_frees(source)
    marks.sweep()
    return bool(delays)


def add_workspaces(program: Program, models: Mapping[Function, Model], journal: Journal) -> None:
    plans: dict[Function, WorkspacePlan] = {}
    for group in reversed(program.groups):
        for function in group:
            model = models[function]
            if any(callee in plans for callee in function.callees.values()):
                _pass_workspaces(program, function, plans)
                model = program.scan(function)
            if temporaries := plannable(model):
                plans[function] = plan_workspace(model, temporaries)
                journal.record_workspace(model, plans[function])
                _use_workspace(program, function, plans[function])


def _pass_workspaces(
    program: Program, caller: Function, plans: Mapping[Function, WorkspacePlan]
) -> None:
    for call in [op for op in nested_ops(caller.op) if op.name == "func.call"]:
        if (callee := caller.callee_of(call)) in plans:
            assert callee is not None and callee.summary is not None
            plan, type_ = plans[callee], callee.arguments[-1].type
            sizes = [] if isinstance(plan.size, int) else [plan.size]
            values = signatures.callers_emitter(call, callee).values(sizes)
            bytes_ = new_buffer(program.ledger, Builder.before(call), type_, values, plan.alignment)
            kept = range(len(call.results))
            signatures.rebuild_call(program, call, [bytes_], len(call.operands), kept)


def _use_workspace(program: Program, function: Function, plan: WorkspacePlan) -> None:
    marks, workspace = Marks(program.ledger), _add_argument(program, function, plan)
    entry = Builder(ir.InsertionPoint.at_block_begin(workspace.owner), function.op.location)
    offsets = Emitter(entry).values(plan.offsets)
    for storage, offset in zip(plan.temporaries, offsets, strict=True):
        allocation = storage.view.value
        op, type_ = allocation.owner.operation, allocation.type
        view = Builder.before(op).value("memref.view", [workspace, offset, *op.operands], type_)
        for free in storage.frees:
            marks.retire(free.node.op)
        marks.place(marks.give_type(allocation, type_), view)
        marks.suspect([view])
    marks.sweep()


def _add_argument(program: Program, function: Function, plan: WorkspacePlan) -> ir.Value:
    is_static = isinstance(plan.size, int)
    type_ = ir.MemRefType.get([plan.size if is_static else DYNAMIC], ir.IntegerType.get_signless(8))
    tags = [*function.argument_attributes(), {convention.WORKSPACE: ir.UnitAttr.get()}]
    if plan.alignment > ALIGNMENT:
        tags[-1][convention.ALIGNMENT] = integer(plan.alignment)
    argument = function.op.regions[0].blocks[0].add_argument(type_, function.op.location)
    signatures.set_signature(function, function.result_types, tags, function.result_attributes())
    assert function.summary is not None
    use = Use(OVERWRITE, alignment=plan.alignment)
    function.summary = function.summary._replace(uses={**function.summary.uses, len(tags) - 1: use})
    if function.is_public and not is_static:
        signatures.add_size_function(program, function, convention.WORKSPACE_SIZE, [plan.size])
    return argument
