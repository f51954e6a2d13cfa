"""`--donate`: which results are to be computed in which arguments."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from itertools import chain, product

from mlir import ir

from pydps._analysis.model.call_graph import Function
from pydps._analysis.ops.chains import chain_start
from pydps._analysis.program import function_named
from pydps._convention import LENT, RESULT, WRITABLE, Parameter
from pydps._mlir.layouts import memory_space_of
from pydps._mlir.ops import is_tensor
from pydps._options import MARKED, Donation
from pydps._passes.edits.llvm_claims import NOT_WRITTEN
from pydps._passes.edits.signatures import write_signature
from pydps._passes.run import Run

# How JAX and TensorFlow mark an argument: as the home of one result, or as given up.
_ALIASED, _DONOR = "tf.aliasing_output", "jax.buffer_donor"


def donations_of(run: Run) -> dict[Function, dict[int, int]]:
    """For each function, a map from a result's present number to its argument."""
    donated: dict[Function, dict[int, int]] = defaultdict(dict)
    for donation in run.options.donate:
        if donation != MARKED and donation.result is not None:
            function = function_named(run.program, donation, "donate")
            donated[function] |= _donated(run, function, donation, donated[function])
    for function in run.program.defined:
        taken = donated[function]
        arguments = enumerate(function.signature.arguments)
        marked = {n: each for n, each in arguments if _is_marked(each) and n not in taken.values()}
        if MARKED in run.options.donate:
            _follow_marks(run, function, marked, taken)
        elif marked and not function.has_fixed_signature:
            run.journal.note("marked-donation", function, argument=min(marked))
    for function in run.program.defined:
        _lend(run, function, donated[function].values())
    return donated


def scratch_arguments(run: Run, function: Function) -> list[int]:
    """Those that `--donate ARG` gives up."""
    lent = [each for each in run.options.donate if each.result is None]
    own = (each for each in lent if function_named(run.program, each, "donate") is function)
    numbers = sorted({each.argument for each in own})
    for number in numbers:
        arguments, name = function.signature.arguments, f"@{function.name}"
        if number >= len(arguments):
            problem = f"{name} has {len(arguments)} arguments, counted from 0"
        elif not isinstance(arguments[number].type, ir.MemRefType | ir.RankedTensorType):
            problem = f"the argument is {arguments[number].type}, which has no bytes to lend"
        elif function.has_fixed_signature or function.is_called:
            problem = f"{name} is called in this module, or its signature is fixed"
        elif LENT not in arguments[number].tags and (
            arguments[number].is_exclusive or arguments[number].results_held
        ):
            problem = "the argument holds a result or the workspace"
        else:
            continue
        raise run.error(function.op, f"cannot donate {number}: {problem}")
    return numbers


def stated_donations(run: Run, function: Function) -> list[int]:
    """The results that are to be computed in arguments, as far as flags and marks say so."""
    given = (each for each in run.options.donate if each != MARKED and each.result is not None)
    own = [n.result for n in given if function_named(run.program, n, "donate") is function]
    tags = (each.tags.get(_ALIASED) for each in function.signature.arguments)
    marked = [tag.value for tag in tags if isinstance(tag, ir.IntegerAttr)]
    return [n for n in own if n is not None] + (marked if MARKED in run.options.donate else [])


def _lend(run: Run, function: Function, homes: Collection[int]) -> None:
    signature, lent = function.signature, {}
    for number in scratch_arguments(run, function):
        if number in homes:
            problem = "another donation has that argument"
            raise run.error(function.op, f"cannot donate {number}: {problem}")
        argument = signature.arguments[number].without(*NOT_WRITTEN)
        writable = {WRITABLE: ir.BoolAttr.get(True)} if is_tensor(argument.type) else {}
        lent[number] = argument.tagged({LENT: ir.UnitAttr.get(), **writable})
    if lent:
        write_signature(function.op, signature.with_changes(lent))


def _is_marked(argument: Parameter) -> bool:
    """Whether the front end has donated `argument`, and no run has followed that yet."""
    donor = argument.tags.get(_DONOR)
    is_donor = isinstance(donor, ir.BoolAttr) and bool(donor.value) and not argument.writability
    is_aliased = isinstance(argument.tags.get(_ALIASED), ir.IntegerAttr)
    return (is_aliased or is_donor) and not argument.results_held


def _follow_marks(
    run: Run, function: Function, marked: Mapping[int, Parameter], taken: dict[int, int]
) -> None:
    tags = {number: each.tags.get(_ALIASED) for number, each in marked.items()}
    aliased = {number: tag.value for number, tag in tags.items() if isinstance(tag, ir.IntegerAttr)}
    for number, result in aliased.items():
        taken |= _donated(run, function, Donation(function.name, number, result), taken)
    signature, spare = function.signature, {}
    donors = [] if function.has_fixed_signature else sorted(marked.keys() - aliased.keys())
    arguments = {argument: number for number, argument in enumerate(function.arguments)}
    returned = function.returns[0].operands if donors and function.returns else []
    updates = [(arguments.get(chain_start(value), -1), n) for n, value in enumerate(returned)]
    # A donor gets a result that is an update of it, or else the first that has its static type.
    for number, result in chain(updates, product(donors, range(len(signature.results)))):
        if (
            result not in taken
            and number is not None
            and number in donors
            and number not in taken.values()
        ):
            type_ = marked[number].type
            if _can_hold(type_, signature.results[result].type) and type_.has_static_shape:
                taken[result] = number
    for number in set(donors) - set(taken.values()):
        if is_tensor(marked[number].type):
            spare[number] = marked[number].tagged({WRITABLE: ir.BoolAttr.get(True)})
    write_signature(function.op, signature.with_changes(spare))


def _donated(
    run: Run, function: Function, donation: Donation, earlier: Mapping[int, int]
) -> dict[int, int]:
    """A donation as a map from the result's present number to the argument. Raises if unfit."""
    signature, name, argument = function.signature, f"@{function.name}", donation.argument
    if argument >= len(signature.arguments):
        problem = f"{name} has {len(signature.arguments)} arguments, counted from 0"
    elif donation.result in signature.arguments[argument].without(RESULT).results_held:
        return {}  # An earlier run did it.
    elif donation.result not in signature.result_numbers:
        problem = f"{name} does not return a result {donation.result}; they count from 0"
    elif function.has_fixed_signature:
        problem = f"the signature of {name} is fixed"
    else:
        result = signature.result_numbers.index(donation.result)
        given, wanted = signature.arguments[argument].type, signature.results[result].type
        if not _can_hold(given, wanted):
            problem = f"the argument is {given} and the result is {wanted}"
        elif any((r == result) != (a == argument) for r, a in earlier.items()):
            problem = "another donation has that argument or that result"
        else:
            return {result: argument}
    raise run.error(function.op, f"cannot donate {donation}: {problem}")


def _can_hold(argument: ir.Type, result: ir.Type) -> bool:
    def form(type_: ir.Type) -> object:
        return type_.shape, type_.element_type, memory_space_of(type_)

    is_ranked = all(isinstance(t, ir.MemRefType | ir.RankedTensorType) for t in (argument, result))
    return is_ranked and form(argument) == form(result)
