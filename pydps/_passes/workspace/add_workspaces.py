"""Places the remaining temporaries in views of one buffer that the caller provides.

Callees come first. A call to one that has a workspace gets a temporary to pass, and that is
planned like any other.
"""

from mlir import ir

from pydps._analysis.model.call_graph import Function
from pydps._analysis.model.function_model import CallSite, Model
from pydps._analysis.model.summaries import Use
from pydps._analysis.ops.effects import OVERWRITE
from pydps._analysis.placement.workspace_plans import WorkspacePlan, plan_workspace, plannable
from pydps._convention import WORKSPACE_SIZE
from pydps._mlir.building import Builder
from pydps._passes.edits.emitter import Emitter
from pydps._passes.edits.llvm_claims import IS_RETURNED, drop_claims
from pydps._passes.edits.marker import Marker
from pydps._passes.edits.new_buffers import new_buffer
from pydps._passes.edits.signatures import (
    add_size_function,
    callers_emitter,
    change_signature,
    insert_arguments,
    rebuild_call,
)
from pydps._passes.run import Run


def add_workspaces(run: Run) -> bool:
    program, models = run.program, run.program.models
    plans: dict[Function, WorkspacePlan] = {}
    for function in program.callees_first:
        model = models[function]
        if sites := [site for site in model.calls if site.callee in plans]:
            for site in sites:
                _pass_workspace(site, plans[site.callee])
            model = program.scan(function)
        if temporaries := plannable(model):
            plans[function] = plan = plan_workspace(model, temporaries)
            if run.journal.figures and run.journal.decisions:
                run.journal.figures.record_workspace(model, plan)
                run.journal.decisions.record_workspace(model, plan)
            _use_workspace(function, plan, _add_argument(run, model, plan))
    return bool(plans)


def _pass_workspace(site: CallSite, plan: WorkspacePlan) -> None:
    call, type_ = site.node.op, site.callee.arguments[-1].type
    emitter = callers_emitter(call, site.callee, may_stop=site.summary.may_stop)
    sizes = emitter.values([] if isinstance(plan.size, int) else [plan.size])
    bytes_ = new_buffer(Builder.before(call), type_, sizes, plan.alignment)
    new = rebuild_call(call, [bytes_], len(call.operands), range(len(call.results)))
    drop_claims(new, [IS_RETURNED])


def _use_workspace(function: Function, plan: WorkspacePlan, workspace: ir.Value) -> None:
    marker = Marker()
    entry = Builder(ir.InsertionPoint.at_block_begin(workspace.owner), function.op.location)
    offsets = Emitter(entry).values(plan.offsets)
    for storage, offset in zip(plan.temporaries, offsets, strict=True):
        allocation = storage.view.value
        op, type_ = allocation.owner.operation, allocation.type
        view = Builder.before(op).value("memref.view", [workspace, offset, *op.operands], type_)
        marker.drop_frees(storage)
        marker.place(marker.give_type(allocation, type_), view)
        marker.recheck([view])
    marker.sweep()


def _add_argument(run: Run, model: Model, plan: WorkspacePlan) -> ir.Value:
    function, summary, number = model.function, model.summary, len(model.signature.arguments)
    size = plan.size if isinstance(plan.size, int) else None
    signature = model.signature.with_workspace(size, plan.alignment)
    (argument,) = insert_arguments(function, [signature.arguments[-1].type], number)
    change_signature(function, signature)
    # For the scans of its callers, which this pass makes once they pass the argument.
    uses = {**summary.uses, number: Use(OVERWRITE, alignment=plan.alignment)}
    run.program.summaries[function] = summary._replace(uses=uses)
    if function.is_public and size is None:
        add_size_function(run, function, WORKSPACE_SIZE, [plan.size], signature.inputs)
    return argument
