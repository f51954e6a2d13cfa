"""Decides which arguments a function may overwrite, and which of them receive a result."""

from collections.abc import Mapping

from mlir import ir

from pydps._analysis.model.call_graph import Function
from pydps._analysis.ops.annotations import (
    ADDRESS_TAKEN,
    DESTINATION,
    DONATED,
    PASSED_THROUGH,
    READ_ONLY,
    SCRATCH,
)
from pydps._analysis.ops.chains import chain_start, is_pure_destination
from pydps._graphs import post_order
from pydps._mlir.building import integer
from pydps._mlir.joins import block_joins, joins_of
from pydps._mlir.ops import blocks_of, defining_op, is_tensor, result_number
from pydps._options import ALLOC_TO_ARG
from pydps._passes.edits.annotate import annotate
from pydps._passes.edits.llvm_claims import NOT_WRITTEN
from pydps._passes.edits.signatures import write_signature
from pydps._passes.lower.donations import donations_of
from pydps._passes.run import Run


def assign_ownership(run: Run) -> bool:
    """Annotate arguments and results, from the input as it came: lowering must not matter."""
    donated = donations_of(run)
    for function in run.program.callees_first:
        if function.is_address_taken:
            annotate(function.op, ADDRESS_TAKEN)
        has_tensors = any(is_tensor(argument.type) for argument in function.arguments)
        if not function.has_fixed_signature and (has_tensors or donated[function]):
            is_wanted = ALLOC_TO_ARG in run.options.patterns
            computed, passed = _homes(function, donated[function]) if is_wanted else ({}, {})
            for number in computed.values():
                if not function.signature.arguments[number].writability:
                    run.journal.note("pure-destination", function, argument=number)
            _annotate(function, donated[function] | computed, passed)
    return True


def _homes(function: Function, donated: Mapping[int, int]) -> tuple[dict[int, int], dict[int, int]]:
    """The other tensor results that are computed in an argument, and those that are one."""
    numbers = {argument: number for number, argument in enumerate(function.arguments)}
    signature, returns, taken = function.signature, function.returns, set(donated.values())
    computed, unchanged = {}, {}
    for result, declared in enumerate(signature.results):
        if not is_tensor(declared.type) or result in donated:
            continue
        values = {_earliest_name(function, op.operands[result]) for op in returns}
        starts = set(map(chain_start, values))
        argument = next(iter(starts), None)
        number = numbers.get(argument) if len(starts) == 1 else None
        if number is None or number in taken:
            continue
        is_writable = signature.arguments[number].writability
        if values == starts:
            unchanged[result] = number
        elif is_writable or (is_writable is None and is_pure_destination(argument)):
            computed[result] = number
            taken.add(number)
    return computed, {result: n for result, n in unchanged.items() if n not in taken}


def _earliest_name(function: Function, value: ir.Value) -> ir.Value:
    """Look through the calls, selects and joins that can only pass one value on."""

    def sources(value: ir.Value) -> list[ir.Value]:
        op = defining_op(value)
        if op is not None and (callee := function.callee_of(op)):
            argument = callee.arguments_by_result(PASSED_THROUGH).get(result_number(value))
            return [] if argument is None else [op.operands[argument]]
        if op is not None and op.name == "arith.select":
            return list(op.operands)[1:] if not is_tensor(op.operands[0].type) else []
        holder = op or value.owner.owner.operation
        joins = block_joins(blocks_of(holder)) if holder == function.op else joins_of(holder)
        return [edge.value for join in joins if value in join.receivers for edge in join.edges]

    origins = [name for name in post_order([value], sources) if not sources(name)]
    return origins[0] if len(origins) == 1 else value


def _annotate(function: Function, donated: Mapping[int, int], passed: Mapping[int, int]) -> None:
    signature, homes, unchanged = function.signature, set(donated.values()), set(passed.values())
    arguments = {}
    for number, argument in enumerate(signature.arguments):
        is_spare = is_tensor(argument.type) and argument.type.has_rank and argument.writability
        role = DESTINATION if number in homes else READ_ONLY
        if role == READ_ONLY and is_spare and number not in unchanged:
            role = SCRATCH
        argument = argument if role == READ_ONLY else argument.without(*NOT_WRITTEN)
        arguments[number] = argument.tagged(
            {role: ir.UnitAttr.get()} if is_tensor(argument.type) else {}
        )
    results = {
        result: signature.results[result].tagged({name: integer(number)})
        for name, pairs in ((DONATED, donated), (PASSED_THROUGH, passed))
        for result, number in pairs.items()
    }
    write_signature(function.op, signature.with_changes(arguments, results))
