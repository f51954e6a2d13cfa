"""`--emit=tensor`: destination-passing style on tensors, for someone else's bufferization."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from pydps._mlir.diagnostics import Position, position_of
from pydps._mlir.ops import Builder, nested_ops
from pydps._mlir.scripts import Script
from pydps._mlir.transform import run_script
from pydps._stages.folding import fenced, is_masked_transfer
from pydps._stages.tensors import arguments, links, ops
from pydps._stages.tensors.buffer_outputs import compute_in_buffer
from pydps._stages.tensors.calls_in_loops import copy_results_back
from pydps._stages.tensors.functions import (
    Functions,
    is_public,
    name_of,
    returns_of,
    separate_edges,
    single_return,
)
from pydps._stages.tensors.placement import Destination, Placer, Use
from pydps._stages.tensors.signatures import (
    Signature,
    change_signature,
    pass_destinations,
    plan_signature,
)
from pydps._stages.tensors.sizes import Sizes
from pydps._stages.tensors.unshare import unshare_starts

_PASSING_ON = ("scf.", "cf.", "func.call", "arith.select")


@dataclass(frozen=True)
class PureDestination:
    """An argument that will be overwritten although nobody marked it writable: worth a note."""

    function: str
    argument: int
    result: int
    position: Position | None


def add_tensor_destinations(module: ir.Operation) -> list[PureDestination]:
    """Needs a current context and location. Handles to ops in `module` are invalid afterwards."""
    if any(map(_lacks_destination, all_ops := nested_ops(module))):
        with fenced(module, filter(is_masked_transfer, all_ops)):
            run_script(Script("expose_destinations"), module)
    functions = Functions(module)
    for function in functions.defined:
        separate_edges(function)
        unshare_starts(function)

    sizes = Sizes(functions.callee_of)
    signatures = {
        ops.body(function): plan_signature(function, sizes)
        for function in functions.defined
        if not functions.keeps_signature(function)
    }
    copy_results_back(functions, list(signatures.values()))
    call_destinations: dict[ir.Value, int] = {}
    for signature in signatures.values():
        change_signature(signature)
        for old_call in functions.calls_of(signature.function) if signature.added else ():
            is_recursive = functions.is_recursive(old_call)
            call = pass_destinations(old_call, signature)
            # One-Shot Bufferize cannot see that a recursive call returns its destination.
            for result, position in () if is_recursive else signature.positions.items():
                call_destinations[call.results[result]] = position

    for function in functions.defined:
        placer = Placer(function, Sizes(functions.callee_of), call_destinations)
        if ops.body(function) in signatures:
            _place_results(signatures[ops.body(function)], placer)
        for op in nested_ops(function):
            if op.name == links.MATERIALIZE:
                compute_in_buffer(op, placer)
        ops.erase_unused(placer.abandoned)
    pure = [found for each in signatures.values() for found in _pure_destinations(each)]
    changed = [each.function for each in signatures.values() if each.has_homes]
    _erase_dead_ops(module, changed)
    for function in changed:
        unshare_starts(function)  # A fill of a pure destination may be one of an empty tensor now.
    writing_parts = functions.and_callers(
        each for each in functions.defined if any(map(links.may_lose_elements, nested_ops(each)))
    )
    for function in filter(is_public, functions.defined):
        _protect_arguments(function, ops.body(function) in writing_parts)
    return pure


def _erase_dead_ops(module: ir.Operation, functions: list[ir.Operation]) -> None:
    """A destination may have replaced the only use of a whole chain."""
    for function in functions:
        function.attributes["pydps.on_tensors"] = ir.UnitAttr.get()
    if functions:
        run_script(Script("erase_dead_ops"), module)
    for function in functions:
        del function.attributes["pydps.on_tensors"]


def _lacks_destination(op: ir.Operation) -> bool:
    if op.name in ("tensor.concat", "tensor.pad"):
        return True
    computes = op.name.startswith(("arith.", "math.")) and len(op.operands) > 0
    return bool(computes and all(map(ops.is_ranked_tensor, op.operands)))


def _place_results(signature: Signature, placer: Placer) -> None:
    values, returns = ops.body(signature.function).arguments, returns_of(signature.function)
    positions = signature.positions
    for result, position in signature.reused.items():
        adopted = [placer.adopt(Use(op, result)) for op in returns]
        if not all(adopted) and _free_pure_destination(values[position]):
            positions[result] = position
    if positions and returns:
        op = single_return(signature.function)
        for result, position in positions.items():
            placer.place(Use(op, result), _always(values[position]))


def _free_pure_destination(argument: ir.Value) -> bool:
    """Give its one user a `tensor.empty`, so that it can serve a later part of the chain."""
    ((user, index),) = ops.data_uses(argument)
    if user.name == links.MATERIALIZE:
        return False
    builder = Builder.before(user)
    sizes = builder.dynamic_sizes(argument)
    user.operands[index] = builder.value("tensor.empty", sizes, argument.type)
    return True


def _always(value: ir.Value) -> Destination:
    return lambda _: value


def _protect_arguments(function: ir.Operation, has_partial_writes: bool) -> None:
    """One-Shot Bufferize overwrites any argument that does not forbid it."""
    values = list(ops.body(function).arguments)
    tags = arguments.read_tags(function, len(values))
    for value, own in zip(values, tags, strict=True):
        if not ops.is_ranked_tensor(value) or arguments.WRITABLE in own:
            continue
        if exposed := arguments.exposing_uses(value):
            own[arguments.WRITABLE] = ir.BoolAttr.get(False)
        for op, index in exposed if has_partial_writes else ():
            # One-Shot Bufferize would now make this copy, and might leave the contents out.
            if links.may_lose_elements(op) or op.name.startswith(_PASSING_ON):
                outermost = op.parent if op.parent.name == "vector.mask" else op
                op.operands[index] = ops.tensor_copy(Builder.before(outermost), op.operands[index])
    if any(tags):
        function.attributes["arg_attrs"] = arguments.tags_attribute(tags)


def _pure_destinations(signature: Signature) -> list[PureDestination]:
    function = signature.function
    return [
        PureDestination(name_of(function), argument, result, position_of(function.location))
        for result, argument in signature.reused.items()
        if arguments.writability(signature.tags[argument]) is None
    ]
