"""Decides which arguments a function may overwrite, and which of them receive a result."""

from __future__ import annotations

from mlir import ir

from pydps._analysis.convention import SIZE_SUFFIXES
from pydps._analysis.functions import Function
from pydps._analysis.graphs import post_order
from pydps._analysis.program import Program
from pydps._errors import Error
from pydps._mlir.diagnostics import format_diagnostic, printable
from pydps._mlir.joins import block_joins, joins_of
from pydps._mlir.layouts import memory_space_of
from pydps._mlir.ops import blocks_of, defining_op, is_tensor
from pydps._options import ALLOC_TO_ARG, Donation
from pydps._stages.signatures import original_result_numbers, returned_in
from pydps._stages.tensors.arguments import is_pure_destination, writability
from pydps._stages.tensors.functions import returns_of
from pydps._stages.tensors.links import chain_start


def assign_ownership(program: Program) -> list[tuple[Function, int]]:
    """Reads the input as it came, before any lowering. Returns the pure destinations."""
    for donation in program.options.donate:
        _donate(program, _function_of(program, donation), donation)
    pure_destinations = []
    for group in reversed(program.groups):
        for function in group:
            if not function.has_fixed_signature and any(
                is_tensor(a.type) for a in function.arguments
            ):
                if ALLOC_TO_ARG in program.options.patterns:
                    pure_destinations += [(function, n) for n in _find_homes(function)]
                _set_writability(function)
    return pure_destinations


def _function_of(program: Program, donation: Donation) -> Function:
    defined = [function for function in program.functions if function.has_body]
    if donation.function is None:
        found = [f for f in defined if f.is_public and not f.name.endswith(SIZE_SUFFIXES)]
        problem = f"{len(found)} functions are public; name one, as in @name:{donation}"
    else:
        found = [function for function in defined if function.name == donation.function]
        problem = f"{len(found) or 'no'} functions with a body have that name"
    if len(found) != 1:
        raise Error(printable(f"error: cannot donate {donation}: {problem}"))
    return found[0]


def refuse_donation(program: Program, function: Function, what: object, problem: str) -> Error:
    position = program.locate(function.op.location)
    return Error(format_diagnostic(position, "error", f"cannot donate {what}: {problem}"))


def _donate(program: Program, function: Function, donation: Donation) -> None:
    arguments, numbers = function.arguments, original_result_numbers(function)
    name, argument = f"@{function.name}", donation.argument
    if argument >= len(arguments):
        problem = f"{name} has {len(arguments)} arguments, counted from 0"
    elif donation.result in returned_in(function.argument_attributes()[argument]):
        return  # An earlier run did it.
    elif donation.result not in numbers:
        problem = f"{name} does not return a result {donation.result}; they count from 0"
    elif function.has_fixed_signature:
        problem = f"the signature of {name} is fixed"
    else:
        result = numbers.index(donation.result)
        given, wanted = arguments[argument].type, function.result_types[result]
        others = {r: a for r, a in function.donations.items() if (r, a) != (result, argument)}
        if not _can_hold(given, wanted):
            problem = f"the argument is {given} and the result is {wanted}"
        elif result in others or argument in others.values():
            problem = "another donation has that argument or that result"
        else:
            function.donations[result] = argument
            return
    raise refuse_donation(program, function, donation, problem)


def _can_hold(argument: ir.Type, result: ir.Type) -> bool:
    def form(type_: ir.Type) -> object:
        return type_.shape, type_.element_type, memory_space_of(type_)

    is_ranked = all(isinstance(t, ir.MemRefType | ir.RankedTensorType) for t in (argument, result))
    return is_ranked and form(argument) == form(result)


def _find_homes(function: Function) -> list[int]:
    """Find the tensor results that are an argument, or are computed in one."""
    numbers = {argument: number for number, argument in enumerate(function.arguments)}
    returns, tags, pure = returns_of(function.op), function.argument_attributes(), []
    unchanged = {}
    for result, type_ in enumerate(function.result_types):
        if not is_tensor(type_) or result in function.donations:
            continue
        values = {_earliest_name(function, op.operands[result]) for op in returns}
        starts = set(map(chain_start, values))
        argument = next(iter(starts), None)
        number = numbers.get(argument) if len(starts) == 1 else None
        if number is None or number in function.donations.values():
            continue
        is_writable = writability(tags[number])
        if values == starts:
            unchanged[result] = number
        elif is_writable or (is_writable is None and is_pure_destination(argument)):
            function.donations[result] = number
            pure += [] if is_writable else [number]
    donated = set(function.donations.values())
    function.passed_through = {r: n for r, n in unchanged.items() if n not in donated}
    return pure


def _earliest_name(function: Function, value: ir.Value) -> ir.Value:
    """Look through the calls, selects and joins that can only pass one value on."""

    def sources(value: ir.Value) -> list[ir.Value]:
        op = defining_op(value)
        if op is not None and op.name == "func.call" and (callee := function.callee_of(op)):
            argument = callee.passed_through.get(ir.OpResult(value).result_number)
            return [] if argument is None else [op.operands[argument]]
        if op is not None and op.name == "arith.select":
            return list(op.operands)[1:] if not is_tensor(op.operands[0].type) else []
        holder = op or value.owner.owner.operation
        joins = block_joins(blocks_of(holder)) if holder == function.op else joins_of(holder)
        return [edge.value for join in joins if value in join.receivers for edge in join.edges]

    origins = [name for name in post_order([value], sources) if not sources(name)]
    return origins[0] if len(origins) == 1 else value


def _set_writability(function: Function) -> None:
    kept = {*function.donations.values(), *function.passed_through.values()}
    tags = function.argument_attributes()
    for number, argument in enumerate(function.arguments):
        if not is_tensor(argument.type):
            continue
        if number in function.donations.values():
            function.tensor_homes.add(number)
        elif writability(tags[number]) and argument.type.has_rank and number not in kept:
            function.clobberable.add(number)
        else:
            function.read_only.add(number)
