"""alloc-to-arg, first half: change the signatures, and copy each result to its destination.

    %t = memref.alloc()                  %t = memref.alloc()
    producer outs(%t)              =>    producer outs(%t)
    return %t                            memref.copy %t, %out
                                         return

This is right for every program. The copy goes later, if placing `%t` in `%out` is legal.
"""

from __future__ import annotations

from collections.abc import Mapping

from mlir import ir

from pydps._analysis import convention
from pydps._analysis.functions import Function
from pydps._analysis.ledger import Ledger
from pydps._analysis.model import WRITE, CallSite, Model, View
from pydps._analysis.program import Program
from pydps._analysis.results import Outcome, decide_results, dynamic_sizes
from pydps._analysis.symbolic import at_most
from pydps._mlir.layouts import plain_type
from pydps._mlir.ops import Builder, address_of, after, defining_op, integer, rebuild, uses_of
from pydps._stages import signatures
from pydps._stages.buffers import copy_of, new_buffer, new_copy, padded_buffer, snapshot, substitute
from pydps._stages.llvm_claims import for_out_param
from pydps._stages.marks import Marks
from pydps._stages.ownership import refuse_donation
from pydps._stages.returned_buffers import free_results


def add_out_params(program: Program, models: Mapping[Function, Model]) -> dict[Function, Outcome]:
    outcomes, marks = decide_results(models), Marks(program.ledger)
    for function, model in models.items():
        for result in function.donations:
            _check_donation(program, model, outcomes[function], result)
    positions = {function: _first_new_position(function) for function in models}
    changed = {function for function in models if outcomes[function].changes_signature}
    for function, model in models.items():
        if function in changed:
            _change_function(program, model, outcomes[function], positions[function])
    for model in models.values():
        for site in model.calls:
            if site.callee in changed:
                added = _pass_destinations(marks, model, site, outcomes[site.callee])
                at = positions[site.callee]
                marks.forget(site.node.op.results)
                signatures.rebuild_call(
                    program, site.node.op, added, at, outcomes[site.callee].kept
                )
    for function in models:
        function.donations, function.tensor_results = {}, set()
    for function in filter(changed.__contains__, models):
        _skip_staging(marks, function)
    marks.sweep()
    return outcomes


def _first_new_position(function: Function) -> int:
    return len(function.arguments) if function.workspace is None else function.workspace


def _check_donation(program: Program, model: Model, outcome: Outcome, result: int) -> None:
    function, summary = model.function, model.function.summary
    number = function.donations[result]
    argument = model.shared[number]
    assert summary is not None and argument.view.layout is not None
    sizes = dynamic_sizes(model, summary.results[result], argument.view.layout)
    own = [size for size in argument.view.shape if not isinstance(size, int)]
    is_written = any(access.effect & WRITE for access in argument.accesses)
    if any(at_most(a + 1, b) or at_most(b + 1, a) for a, b in zip(own, sizes or own, strict=True)):
        problem = "the argument and the result have different sizes"
    elif argument.frees:
        problem = "the function frees that argument"
    elif any(number in summary.results[other].shared for other in outcome.returned):
        problem = "another result is a view of that argument"
    elif (
        function.is_called
        and result not in function.tensor_results
        and (is_written or argument.capture or argument.needs_identity or argument.needs_alignment)
    ):
        problem = "a caller in the module sees what the function does to that argument"
    else:
        outcome.unproved_donations += [] if sizes == own else [result]
        return
    raise refuse_donation(program, function, f"{number}:{result}", problem)


def _change_function(program: Program, model: Model, outcome: Outcome, position: int) -> None:
    function, block = model.function, model.body.scopes[0].block
    types, numbers = function.result_types, signatures.original_result_numbers(function)
    tags, result_tags = function.argument_attributes(), function.result_attributes()
    for result, number in sorted({**outcome.dropped, **function.donations}.items()):
        returned = sorted([*signatures.returned_in(tags[number]), numbers[result]])
        tags[number][convention.RETURNED] = ir.ArrayAttr.get(list(map(integer, returned)))
    later = function.arguments[position:]
    out_params = {
        result: block.add_argument(plain_type(types[result]), function.op.location)
        for result in outcome.out_params
    }
    for argument in later:  # The workspace stays last.
        argument.replace_all_uses_with(block.add_argument(argument.type, argument.location))
        block.erase_argument(position)
    tags[position:position] = [
        {**for_out_param(result_tags[result]), convention.RESULT: integer(numbers[result])}
        for result in out_params
    ]
    function.out_params = dict(enumerate(outcome.out_params.values(), start=position))
    function.may_read_more |= bool(out_params or function.donations)
    kept = outcome.kept
    for node in model.returns:
        _copy_results(program.ledger, model, node.op, out_params)
        free_results(program.ledger, model, node.op, kept)
        rebuild(node.op, [node.op.operands[number] for number in kept], [])
    signatures.set_signature(
        function, [types[n] for n in kept], tags, [result_tags[n] for n in kept]
    )
    sizes = [size for of_result in outcome.out_params.values() for size in of_result]
    if sizes and function.is_public:
        signatures.add_size_function(program, function, convention.RESULT_DIMS, sizes)


def _copy_results(
    ledger: Ledger, model: Model, end: ir.Operation, out_params: Mapping[int, ir.Value]
) -> None:
    function, builder = model.function, Builder.before(end)
    for result, out_param in out_params.items():
        new_copy(ledger, builder, end.operands[result], out_param)
    # A donated argument changes last, and only once nothing more is read from it.
    donated = {}
    for result, number in function.donations.items():
        value = end.operands[result]
        is_own = model.views[value].storage.is_local
        donated[number] = value if is_own else snapshot(ledger, builder, value, value.type)
    for number, value in donated.items():
        new_copy(ledger, builder, value, function.arguments[number])


def _pass_destinations(
    marks: Marks, model: Model, site: CallSite, outcome: Outcome
) -> list[ir.Value]:
    call, callee, ledger = site.node.op, site.callee, marks.ledger
    builder, emitter = Builder.before(call), signatures.callers_emitter(call, callee)
    homes = {}
    for result, sizes in outcome.out_params.items():
        view = model.views[call.results[result]]
        alignment = max(storage.alignment for storage in view.storage.family())
        homes[result] = new_buffer(
            ledger, builder, view.value.type, emitter.values(sizes), alignment
        )
    added = list(homes.values())
    for result, number in callee.donations.items():
        if result not in callee.tensor_results:  # A tensor has been copied already.
            given = call.operands[number]
            call.operands[number] = copy_of(ledger, builder, given)
        homes[result] = call.operands[number]
    following = Builder(after(call), call.location)
    for result, number in outcome.dropped.items():
        value = call.results[result]
        value.replace_all_uses_with(following.cast(call.operands[number], value.type))
    for result, home in homes.items():
        _stand_for(marks, following, model.views[call.results[result]], home)
    return added


def _stand_for(marks: Marks, builder: Builder, result: View, home: ir.Value) -> None:
    ledger = marks.ledger
    if result.value in ledger.owed_frees:
        ledger.owed_frees.add(home)
    if not substitute(marks, builder, result, home):
        padded = padded_buffer(ledger, builder, result.value.type, builder.dynamic_sizes(home))
        new_copy(ledger, builder, home, padded)
        result.value.replace_all_uses_with(padded)


def _skip_staging(marks: Marks, function: Function) -> None:
    """Bufferization returned each tensor in a buffer of its own. The out-param is that buffer."""
    introduced = marks.ledger.introduced
    for out_param in (function.arguments[number] for number in sorted(function.out_params)):
        for copy, _ in uses_of(out_param):
            staging = defining_op(copy.operands[0])
            if staging is None or address_of(staging) not in introduced:
                continue
            if staging.result in marks.ledger.placed:
                continue
            others = [use for use in uses_of(staging.result) if use[0] != copy]
            if len(others) != 1 or staging.result.type != out_param.type:
                continue
            filler, number = others[0]
            if address_of(filler) in introduced and number == 1 and filler.block == copy.block:
                introduced.difference_update([address_of(copy), address_of(staging)])
                marks.ledger.owed_frees.discard(staging.result)
                copy.erase()
                marks.replace(staging, out_param)
