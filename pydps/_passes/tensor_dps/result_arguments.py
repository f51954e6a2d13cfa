"""Decides which argument each tensor result is computed in, and changes signatures and calls."""

from typing import NamedTuple

from mlir import ir

from pydps._analysis.model.call_graph import Function
from pydps._analysis.model.symbolic import Expr
from pydps._analysis.ops.chains import chain_start, is_pure_destination
from pydps._analysis.ops.tensor_values import dynamic_dims
from pydps._analysis.tensor_sizes import TensorSizes
from pydps._convention import RESULT_DIMS, Parameter
from pydps._mlir.building import Builder
from pydps._passes.edits.signatures import (
    add_size_function,
    callers_emitter,
    insert_arguments,
    rebuild_call,
    write_signature,
)
from pydps._passes.run import Run
from pydps._passes.tensor_dps.placer import stays_in_place


class Destinations(NamedTuple):
    """By result: the dynamic sizes of a new argument, or else the number of an existing one."""

    added: dict[int, list[Expr]]
    reused: dict[int, int]
    first_added: int

    @property
    def positions(self) -> dict[int, int]:
        """The argument that each result in `added` gets."""
        return {result: position for position, result in enumerate(self.added, self.first_added)}

    @property
    def sizes(self) -> list[Expr]:
        return [size for sizes in self.added.values() for size in sizes]


def plan_destinations(function: Function, sizes: TensorSizes) -> Destinations:
    signature = function.signature
    plan, settled = Destinations({}, {}, len(signature.arguments)), signature.results_held
    for result, type_ in enumerate(signature.type.results):
        # An encoding, such as a sparse one, may make the storage depend on the contents.
        if not isinstance(type_, ir.RankedTensorType) or type_.encoding or result in settled:
            continue
        argument = _own_destination(function, result)
        if argument is not None and argument not in plan.reused.values():
            plan.reused[result] = argument
            continue
        dims = [sizes.of_result(function, result, dim) for dim in dynamic_dims(type_)]
        known = [size for size in dims if size is not None]
        if len(known) == len(dims):
            plan.added[result] = list(map(sizes.spelled, known))
    return plan


def _own_destination(function: Function, result: int) -> int | None:
    """The argument that the result is computed in on every path, if it may be overwritten."""
    values = [op.operands[result] for op in function.returns]
    starts = set(map(chain_start, values))
    for position, argument in enumerate(function.arguments):
        if starts == {argument}:
            writable = function.signature.arguments[position].writability
            is_pure = writable is not False and is_pure_destination(argument)
            return position if is_pure or (writable and all(map(stays_in_place, values))) else None
    return None


def add_arguments(run: Run, function: Function, plan: Destinations) -> None:
    old = function.signature
    for argument in plan.reused.values():
        if old.arguments[argument].writability is None:
            run.journal.note("pure-destination", function, argument=argument)
    added = {result: Parameter(old.results[result].type, {}) for result in plan.added}
    insert_arguments(function, (each.type for each in added.values()), plan.first_added)
    write_signature(function.op, old.with_destinations(added, plan.reused, on_tensors=True))
    if plan.sizes and function.is_public:
        add_size_function(run, function, RESULT_DIMS, plan.sizes, range(plan.first_added))


def pass_destinations(call: ir.Operation, callee: Function, plan: Destinations) -> ir.Operation:
    """Replace `call` by one that passes a new `tensor.empty` for each added argument."""
    sizes = iter(callers_emitter(call, callee, may_stop=False).values(plan.sizes))
    empties = [
        Builder.before(call).value(
            "tensor.empty", [next(sizes) for _ in dims], call.results[n].type
        )
        for n, dims in plan.added.items()
    ]
    return rebuild_call(call, empties, plan.first_added, range(len(call.results)))
