"""Reads from a signature where a function takes its inputs and leaves its results."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal

from mlir import ir

from pydps._check.symbols import RESULT_DIMS, WORKSPACE_SIZE, Function
from pydps._check.value_types import ValueType, read_type
from pydps._check.verdicts import CannotRun

WORKSPACE_ALIGNMENT = 64


@dataclass(frozen=True)
class Parameter:
    position: int
    type: ValueType
    alignment: int = 1
    writable: bool | None = None
    # Callers promise that it overlaps nothing.
    is_exclusive: bool = False


@dataclass(frozen=True)
class Result:
    """Where a result is. `position` counts returned values for "returned", and else arguments."""

    home: Literal["returned", "out-param", "argument"]
    position: int
    type: ValueType


@dataclass(frozen=True)
class Routine:
    """A function as the machine calls it."""

    symbol: str
    parameters: tuple[Parameter, ...]
    returns: tuple[ValueType, ...]


@dataclass(frozen=True)
class Convention:
    """A function as its author sees it: inputs, and results in their original order."""

    routine: Routine
    inputs: tuple[Parameter, ...]
    results: tuple[Result, ...]
    # One for each memory space that has temporaries.
    workspaces: tuple[Parameter, ...]
    result_dims: Routine | None
    workspace_size: Routine | None
    # On tensors, the argument that a result starts from. The result is still returned.
    destinations: Mapping[int, Parameter]

    @property
    def out_params(self) -> dict[int, Parameter]:
        """The parameter that each result is written to, by the result's index."""
        return {
            index: self.destinations.get(index) or self.routine.parameters[result.position]
            for index, result in enumerate(self.results)
            if result.home == "out-param" or index in self.destinations
        }

    @property
    def routines(self) -> list[Routine]:
        return [each for each in (self.routine, self.result_dims, self.workspace_size) if each]


def read_convention(functions: dict[str, Function], name: str) -> Convention:
    function = functions[name]
    routine = _read_routine(function)
    inputs, workspaces, destinations = [], [], {}
    tagged: list[tuple[int, Result]] = []
    for parameter, tags in zip(routine.parameters, function.argument_attributes(), strict=True):
        place = parameter.position, parameter.type
        is_tensor = parameter.type.kind == "tensor"
        if "pydps.workspace" in tags:
            workspaces.append(parameter)
        elif "pydps.result" in tags and is_tensor:
            destinations[_integer(tags["pydps.result"])] = parameter
        elif "pydps.result" in tags:
            tagged.append((_integer(tags["pydps.result"]), Result("out-param", *place)))
        else:
            inputs.append(parameter)
        for index in () if is_tensor else _integers(tags.get("pydps.returned")):
            tagged.append((index, Result("argument", *place)))

    results = dict(tagged)
    untagged = (index for index in count() if index not in results)
    for position, returned in enumerate(routine.returns):
        results[next(untagged)] = Result("returned", position, returned)
    if sorted(results) != list(range(len(tagged) + len(routine.returns))):
        raise CannotRun("the pydps.result and pydps.returned tags repeat or skip a result")

    def size_function(suffix: str, buffers: list[ValueType]) -> Routine | None:
        sizes = sum(buffer.shape.count(None) for buffer in buffers)
        if not sizes or name + suffix not in functions:
            return None
        helper = _read_routine(functions[name + suffix])
        given, wanted = [p.type for p in helper.parameters], [p.type for p in inputs]
        if not (_match(given, wanted) and [r.text for r in helper.returns] == ["index"] * sizes):
            raise CannotRun(f"@{name}{suffix} must take the inputs and return {sizes} index values")
        return helper

    ordered = tuple(results[index] for index in sorted(results))
    out_params = [
        result.type
        for index, result in enumerate(ordered)
        if result.home == "out-param" or index in destinations
    ]
    return Convention(
        routine,
        tuple(inputs),
        ordered,
        tuple(workspaces),
        size_function(RESULT_DIMS, out_params),
        size_function(WORKSPACE_SIZE, [workspace.type for workspace in workspaces]),
        destinations,
    )


def align_with(
    original: Convention, rewritten: Convention, donated: dict[int, int], lent: Container[int]
) -> Convention:
    """Read untagged trailing arguments as results. `donated` maps arguments to results."""
    inputs = rewritten.inputs[: len(original.inputs)]
    trailing = list(rewritten.inputs[len(original.inputs) :])
    found = list(rewritten.results)
    holders = {result: inputs[index] for index, result in donated.items() if index < len(inputs)}
    if len(found) + len(trailing) == len(original.results):
        holders = {}  # Tags, or the absence of any donation, account for every result.
    results = []
    for index, wanted in enumerate(original.results):
        if index in holders:
            results.append(Result("argument", holders[index].position, holders[index].type))
        elif trailing and wanted.type.is_shaped and trailing[0].type.can_stand_for(wanted.type):
            parameter = trailing.pop(0)
            results.append(Result("out-param", parameter.position, parameter.type))
        elif found:
            results.append(found.pop(0))
    if (
        trailing
        or found
        or not _match([p.type for p in inputs], [p.type for p in original.inputs])
        or not _match([r.type for r in results], [r.type for r in original.results])
    ):
        raise CannotRun(
            f"the signatures do not correspond: {_describe(original)} and {_describe(rewritten)}"
        )
    # Callers that were written for the original give no more alignment than it asked for.
    pairs = zip(inputs, original.inputs, strict=True)
    inputs = tuple(
        new if new.position in lent else replace(new, alignment=old.alignment) for new, old in pairs
    )
    return replace(rewritten, inputs=inputs, results=tuple(results))


def _match(these: list[ValueType], those: list[ValueType]) -> bool:
    return len(these) == len(those) and all(map(ValueType.can_stand_for, these, those))


def _describe(convention: Convention) -> str:
    inputs = ", ".join(parameter.type.text for parameter in convention.inputs)
    return f"({inputs}) -> ({', '.join(result.type.text for result in convention.results)})"


def _read_routine(function: Function) -> Routine:
    signature = function.op.attributes["function_type"].value
    parameters = []
    for position, tags in enumerate(function.argument_attributes()):
        alignments = [_integer(tags[n]) for n in ("pydps.alignment", "llvm.align") if n in tags]
        writable = tags.get("bufferization.writable")
        parameters.append(
            Parameter(
                position,
                read_type(signature.inputs[position]),
                max([1, *alignments]),
                writable.value if isinstance(writable, ir.BoolAttr) else None,
                "bufferize.result" in tags,
            )
        )
    return Routine(function.symbol, tuple(parameters), tuple(map(read_type, signature.results)))


def _integer(tag: ir.Attribute) -> int:
    if not isinstance(tag, ir.IntegerAttr):
        raise CannotRun(f"a pydps tag holds {tag} where an integer belongs")
    return int(tag.value)


def _integers(tag: ir.Attribute | None) -> list[int]:
    if tag is None:
        return []
    if isinstance(tag, ir.DenseI64ArrayAttr | ir.DenseI32ArrayAttr):
        return list(tag)
    return [_integer(each) for each in (tag if isinstance(tag, ir.ArrayAttr) else [tag])]
