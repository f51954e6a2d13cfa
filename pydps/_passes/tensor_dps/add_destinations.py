"""`--emit=tensor`: gives each tensor result a destination argument, and computes it there.

func @f(%a) {                          func @f(%a, %out) {
  %e = tensor.empty()           =>
  return op ins(%a) outs(%e)             return op ins(%a) outs(%out)
}                                      }
"""

from mlir import ir

from pydps._analysis.model.call_graph import Function
from pydps._analysis.ops.annotations import HAS_DESTINATIONS
from pydps._analysis.ops.chains import MATERIALIZE
from pydps._analysis.ops.tensor_values import data_uses
from pydps._analysis.tensor_sizes import TensorSizes
from pydps._mlir.building import Builder
from pydps._mlir.ops import address_of, blocks_of, enclosing, nested_ops
from pydps._mlir.scripts import Script
from pydps._mlir.transform import run_script
from pydps._passes.edits.annotate import annotate
from pydps._passes.edits.marker import erase_unused
from pydps._passes.edits.unshare import is_start_or_pure, unshare_starts
from pydps._passes.run import Run
from pydps._passes.tensor_dps.buffer_outputs import compute_in_buffer
from pydps._passes.tensor_dps.calls_in_loops import copy_results_back
from pydps._passes.tensor_dps.placer import Destination, Operand, Placer
from pydps._passes.tensor_dps.result_arguments import (
    Destinations,
    add_arguments,
    pass_destinations,
    plan_destinations,
)


def add_tensor_destinations(run: Run) -> bool:
    program, functions = run.program, run.program.defined
    sizes = TensorSizes(program)
    plans = {f: plan_destinations(f, sizes) for f in functions if not f.is_address_taken}
    callees = ((op, program.callee_of(op)) for op in nested_ops(run.module))
    calls = [
        (op, callee) for op, callee in callees if callee and callee in plans and plans[callee].added
    ]
    copy_results_back(program, (call.results[n] for call, f in calls for n in plans[f].added))
    for function, plan in plans.items():
        add_arguments(run, function, plan)
    groups = {address_of(f.op): n for n, group in enumerate(program.groups) for f in group}
    call_destinations: dict[ir.Value, int] = {}
    for old, callee in calls:
        call = pass_destinations(old, callee, plans[callee])
        # One-Shot Bufferize cannot see that a recursive call returns its destination.
        caller = enclosing(call, "func.func")
        if caller is None or groups.get(address_of(caller)) != groups[address_of(callee.op)]:
            call_destinations |= {call.results[n]: at for n, at in plans[callee].positions.items()}
    for function in functions:
        placer = Placer(function, TensorSizes(program), call_destinations)
        if function in plans:
            _place_results(function, plans[function], placer)
        for op in [op for op in nested_ops(function.op) if op.name == MATERIALIZE]:
            compute_in_buffer(op, placer)
        erase_unused(placer.abandoned, is_start_or_pure)
    changed = [annotate(f.op, HAS_DESTINATIONS) for f, p in plans.items() if p.added or p.reused]
    if changed:
        # A destination may have replaced the only use of a whole chain.
        run_script(Script("erase_dead_ops"), run.module)
    for op in changed:
        unshare_starts(op)  # A fill of a pure destination may be one of an empty tensor now.
    return True


def _place_results(function: Function, plan: Destinations, placer: Placer) -> None:
    arguments, returns, positions = function.arguments, function.returns, plan.positions
    for result, position in plan.reused.items():
        adopted = [placer.adopt(Operand(op, result)) for op in returns]
        if not all(adopted) and _free_pure_destination(arguments[position]):
            positions[result] = position
    if positions and returns:
        op = _single_return(function)
        for result, position in positions.items():
            placer.place(Operand(op, result), _always(arguments[position]))


def _always(value: ir.Value) -> Destination:
    return lambda _: value


def _free_pure_destination(argument: ir.Value) -> bool:
    """Give its one user a `tensor.empty`, so that it can serve a later part of the chain."""
    ((user, index),) = data_uses(argument)
    if user.name == MATERIALIZE:
        return False
    builder = Builder.before(user)
    sizes = builder.dynamic_sizes(argument)
    user.operands[index] = builder.value("tensor.empty", sizes, argument.type)
    return True


def _single_return(function: Function) -> ir.Operation:
    """Join the returns in one block. One-Shot Bufferize cannot tell that only one of them runs."""
    first, *others = returns = function.returns
    if not others:
        return first
    last_block = blocks_of(function.op)[-1]
    exit_block, results = last_block.create_after(), list(first.operands)
    varying = [i for i, v in enumerate(results) if any(op.operands[i] != v for op in others)]
    for index in varying:
        results[index] = exit_block.add_argument(results[index].type, first.location)
    joined = Builder(ir.InsertionPoint(exit_block), first.location).op("func.return", results)
    for op in returns:
        passed = [op.operands[index] for index in varying]
        Builder.before(op).op("cf.br", passed, successors=[exit_block])
        op.erase()
    return joined
