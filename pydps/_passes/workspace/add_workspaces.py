"""Places the remaining temporaries in views of one buffer that the caller provides.

Callees come first. A call to one that has a workspace gets a temporary to pass, and that is
planned like any other.
"""

from mlir import ir

from pydps._analysis.model.call_graph import Function
from pydps._analysis.model.function_model import CallSite, Model
from pydps._analysis.model.summaries import Use
from pydps._analysis.model.symbolic import Expr, leaves_of
from pydps._analysis.ops.effects import OVERWRITE
from pydps._analysis.placement.workspace_plans import WorkspacePlan, plan_workspaces
from pydps._convention import WORKSPACE_SIZE
from pydps._mlir.building import Builder
from pydps._mlir.ops import body
from pydps._passes.edits.annotate import promise_free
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
from pydps._passes.workspace.lent_arguments import place_in_arguments


def add_workspaces(run: Run) -> bool:
    program, models = run.program, run.program.models
    plans: dict[Function, list[WorkspacePlan]] = {}
    for function in program.callees_first:
        model = models[function]
        if sites := [site for site in model.calls if site.callee in plans]:
            for site in sites:
                _pass_workspaces(site, plans[site.callee])
            model = program.scan(function)
        if own := plan_workspaces(model, run.options):
            plans[function] = own
            if run.journal.figures and run.journal.decisions:
                run.journal.figures.record_workspaces(model, own)
                run.journal.decisions.record_workspaces(model, own)
            place_in_arguments(run, model, own[-1].packing)
            needed = [plan for plan in own if len(plan.packing.lent) < len(plan.temporaries)]
            _use_workspaces(function, needed, _add_arguments(run, model, needed))
    return bool(plans)


def _pass_workspaces(site: CallSite, plans: list[WorkspacePlan]) -> None:
    call, arguments, buffers = site.node.op, site.callee.arguments[-len(plans) :], []
    emitter = callers_emitter(call, site.callee, may_stop=site.summary.may_stop)
    for plan, argument in zip(plans, arguments, strict=True):
        sizes = emitter.values(_dynamic_sizes([plan]))
        buffers.append(new_buffer(Builder.before(call), argument.type, sizes, plan.alignment))
        promise_free(buffers[-1])
    new = rebuild_call(call, buffers, len(call.operands), range(len(call.results)))
    drop_claims(new, [IS_RETURNED])


def _use_workspaces(
    function: Function, plans: list[WorkspacePlan], workspaces: list[ir.Value]
) -> None:
    marker = Marker()
    entry = Emitter(
        Builder(ir.InsertionPoint.at_block_begin(body(function.op)), function.op.location)
    )
    arguments = set(function.arguments)
    for plan, workspace in zip(plans, workspaces, strict=True):
        offsets = plan.packing.offsets
        early = {s: entry.value(at) for s, at in offsets.items() if leaves_of(at) <= arguments}
        for storage in (each for each in plan.temporaries if each not in plan.packing.lent):
            allocation = storage.view.value
            op, type_ = allocation.owner.operation, allocation.type
            builder = Builder.before(op)
            offset = early.get(storage) or Emitter(builder).value(offsets[storage])
            view = builder.value("memref.view", [workspace, offset, *op.operands], type_)
            marker.drop_frees(storage)
            marker.place(marker.give_type(allocation, type_), view)
            marker.recheck([view])
    marker.sweep()


def _add_arguments(run: Run, model: Model, plans: list[WorkspacePlan]) -> list[ir.Value]:
    function, summary, signature = model.function, model.summary, model.function.signature
    first, uses = len(signature.arguments), dict(summary.uses)
    for number, plan in enumerate(plans, start=first):
        size = plan.packing.size if isinstance(plan.packing.size, int) else None
        signature = signature.with_workspace(size, plan.alignment, plan.space)
        # For the scans of its callers, which this pass makes once they pass the argument.
        uses[number] = Use(OVERWRITE, alignment=plan.alignment)
    added = insert_arguments(function, (each.type for each in signature.arguments[first:]), first)
    change_signature(function, signature)
    run.program.summaries[function] = summary._replace(uses=uses)
    if function.is_public and (sizes := _dynamic_sizes(plans)):
        add_size_function(run, function, WORKSPACE_SIZE, sizes, signature.inputs)
    return added


def _dynamic_sizes(plans: list[WorkspacePlan]) -> list[Expr]:
    return [plan.packing.size for plan in plans if not isinstance(plan.packing.size, int)]
