"""alloc-to-arg, first half: change the signatures, and copy each result to its destination.

    %t = memref.alloc()                  %t = memref.alloc()
    producer outs(%t)              =>    producer outs(%t)
    return %t                            memref.copy %t, %out
                                         return

This is right for every program. The copy goes later, if placing `%t` in `%out` is legal.
"""

from collections.abc import Mapping
from dataclasses import replace

from mlir import ir

from pydps._analysis.model.call_graph import Function
from pydps._analysis.model.function_model import CallSite, Model
from pydps._analysis.model.storage import View
from pydps._analysis.model.symbolic import at_most
from pydps._analysis.ops.annotations import (
    INTRODUCED,
    NEW_OUT_PARAM,
    READS_BACK,
    SIZES,
    WAS_TENSOR,
    needs_free,
)
from pydps._analysis.ops.effects import WRITE
from pydps._analysis.ops.marks import is_marked
from pydps._analysis.placement.result_plans import ResultPlan, decide_results, dynamic_sizes
from pydps._convention import RESULT_DIMS
from pydps._mlir.building import Builder, rebuild
from pydps._mlir.ops import body, defining_op, uses_of
from pydps._passes.edits.annotate import annotate, annotate_value, promise_free
from pydps._passes.edits.emitter import Emitter
from pydps._passes.edits.llvm_claims import IS_RETURNED, drop_claims, out_param_for
from pydps._passes.edits.marker import Marker
from pydps._passes.edits.new_buffers import (
    copy_of,
    new_buffer,
    new_copy,
    padded_buffer,
    snapshot,
    substitute,
)
from pydps._passes.edits.signatures import (
    add_size_function,
    callers_emitter,
    change_signature,
    insert_arguments,
    rebuild_call,
    write_signature,
)
from pydps._passes.frees.returned_buffers import free_results
from pydps._passes.run import Changed, Run


def add_out_params(run: Run) -> Changed:
    with run.program.as_the_convention_sees_it():
        return _add_out_params(run)


def _add_out_params(run: Run) -> Changed:
    models, marker = run.program.models, Marker()
    plans = decide_results(models)
    for function, plan in plans.items():
        _note(run, models[function], plan)
    if run.journal.decisions:
        run.journal.decisions.record_results(plans)
    changed = [function for function, plan in plans.items() if plan.changes_signature]
    for function in changed:
        _change_function(run, models[function], plans[function])
    for model in models.values():
        for site in model.calls:
            if plans[site.callee].changes_signature:
                _change_call(marker, model, site, models[site.callee], plans[site.callee])
    for function in changed:
        _skip_staging(marker, function)
    for function in models:
        # From now on they are buffers like any other.
        results = tuple(each.without(WAS_TENSOR) for each in function.signature.results)
        if results != function.signature.results:
            write_signature(function.op, replace(function.signature, results=results))
            changed.append(function)
    marker.sweep()
    return changed


def _note(run: Run, model: Model, plan: ResultPlan) -> None:
    for result in plan.copied_references:
        run.journal.note("copied-reference", model.function, result=result)
    if plan.copies_unknown_buffers:
        run.journal.note("may-leak", model.function)
    for result, argument in plan.donated.items():
        if not _has_proved_sizes(run, model, plan, result):
            run.journal.note(
                "assumes-equal-sizes", model.function, result=result, argument=argument
            )


def _has_proved_sizes(run: Run, model: Model, plan: ResultPlan, result: int) -> bool:
    """Whether a donated result provably has its argument's sizes. Raises if it cannot go there."""
    function, summary, number = model.function, model.summary, plan.donated[result]
    argument = model.shared[number]
    assert argument.view.layout is not None
    sizes = dynamic_sizes(model, summary.results[result], argument.view.layout)
    own = [size for size in argument.view.shape if not isinstance(size, int)]
    is_written = any(access.effect & WRITE for access in argument.accesses)
    if any(at_most(a + 1, b) or at_most(b + 1, a) for a, b in zip(own, sizes or own, strict=True)):
        problem = "the argument and the result have different sizes"
    elif argument.frees:
        problem = "the function frees that argument"
    elif any(number in summary.results[other].shared for other in plan.returned):
        problem = "another result is a view of that argument"
    elif (
        function.is_called
        and WAS_TENSOR not in model.signature.results[result].tags
        and (is_written or argument.capture or argument.needs_identity or argument.needs_alignment)
    ):
        problem = "a caller in the module sees what the function does to that argument"
    else:
        return sizes == own
    raise run.error(function.op, f"cannot donate {number}:{result}: {problem}")


def _change_function(run: Run, model: Model, plan: ResultPlan) -> None:
    function, old, kept = model.function, model.signature, plan.kept
    new = {NEW_OUT_PARAM: ir.UnitAttr.get()}
    added = {result: out_param_for(old.results[result]).tagged(new) for result in plan.out_params}
    values = insert_arguments(function, (each.type for each in added.values()), old.next_out_param)
    out_params = dict(zip(added, values, strict=True))
    for node in model.returns:
        _copy_results(model, plan, node.op, out_params)
        free_results(model, node.op, kept)
        rebuild(node.op, [node.op.operands[number] for number in kept], [])
    change_signature(function, old.with_destinations(added, {**plan.dropped, **plan.donated}))
    if added or plan.donated:
        annotate(function.op, READS_BACK)
    entry = Builder(ir.InsertionPoint.at_block_begin(body(function.op)), function.op.location)
    for result, sizes in plan.out_params.items():
        if sizes:
            annotate_value(entry, SIZES, out_params[result], *Emitter(entry).values(sizes))
    sizes = [size for of_result in plan.out_params.values() for size in of_result]
    if sizes and function.is_public:
        add_size_function(run, function, RESULT_DIMS, sizes, old.inputs)


def _copy_results(
    model: Model, plan: ResultPlan, end: ir.Operation, out_params: Mapping[int, ir.Value]
) -> None:
    function, builder = model.function, Builder.before(end)
    for result, out_param in out_params.items():
        new_copy(builder, end.operands[result], out_param)
    # A donated argument changes last, and only once nothing more is read from it.
    donated = {}
    for result, number in plan.donated.items():
        value = end.operands[result]
        is_own = model.views[value].storage.is_local
        donated[number] = value if is_own else snapshot(builder, value, value.type)
    for number, value in donated.items():
        new_copy(builder, value, function.arguments[number])


def _change_call(
    marker: Marker, model: Model, site: CallSite, callee: Model, plan: ResultPlan
) -> None:
    """Give the call a new buffer for each out-param, and use those in place of its results."""
    call, old = site.node.op, callee.signature
    builder = Builder.before(call)
    emitter = callers_emitter(call, site.callee, may_stop=site.summary.may_stop)
    homes = {}
    for result, sizes in plan.out_params.items():
        view = model.views[call.results[result]]
        alignment = max(storage.alignment for storage in view.storage.family())
        homes[result] = new_buffer(builder, view.value.type, emitter.values(sizes), alignment)
    added = list(homes.values())
    for result, number in plan.donated.items():
        if WAS_TENSOR not in old.results[result].tags:  # A tensor has been copied already.
            given = call.operands[number]
            call.operands[number] = copy_of(builder, given)
        homes[result] = call.operands[number]
    following = Builder.after(call)
    for result, number in plan.dropped.items():
        value = call.results[result]
        value.replace_all_uses_with(following.cast(call.operands[number], value.type))
    for result, home in homes.items():
        _stand_for(marker, following, model.views[call.results[result]], home)
    marker.forget(call.results)
    drop_claims(rebuild_call(call, added, old.next_out_param, plan.kept), [IS_RETURNED])


def _stand_for(marker: Marker, builder: Builder, result: View, home: ir.Value) -> None:
    is_owed = needs_free(result.value)
    is_replaced = substitute(marker, builder, result, home)
    if is_owed or not is_replaced:
        promise_free(home)
    if not is_replaced:
        sizes = builder.dynamic_sizes(home)
        padded = padded_buffer(builder, result.value.type, sizes, needs_a_free=is_owed)
        new_copy(builder, home, padded)
        result.value.replace_all_uses_with(padded)


def _skip_staging(marker: Marker, function: Function) -> None:
    """Use the out-param itself where bufferization copied a result into a buffer of its own."""
    arguments = function.arguments
    for out_param in (arguments[n] for n in function.signature.arguments_with(NEW_OUT_PARAM)):
        for copy, _ in uses_of(out_param):
            staging = defining_op(copy.operands[0])
            if staging is None or INTRODUCED not in staging.attributes:
                continue
            others = [use for use in uses_of(staging.result) if use[0] != copy]
            if len(others) != 1 or staging.result.type != out_param.type:
                continue
            filler, number = others[0]
            is_filled = INTRODUCED in filler.attributes and number == 1 and not is_marked(filler)
            if is_filled and filler.block == copy.block:
                copy.erase()
                marker.replace(staging, out_param)
