"""Asks a function's size functions how large its out-params and workspaces are."""

from collections.abc import Sequence

from pydps._check.abi import Argument, Descriptor
from pydps._check.calling_convention import Convention, Parameter, Routine
from pydps._check.compiled import Program
from pydps._check.symbols import WORKSPACE_SIZE
from pydps._check.value_types import Shape
from pydps._check.verdicts import CannotRun


def out_param_shapes(
    program: Program, convention: Convention, inputs: Sequence[Argument]
) -> dict[int, Shape]:
    """Each out-param's shape by result index, but for dynamic ones with no function to ask."""
    sizes = iter(_ask(program, convention.result_dims, inputs) if convention.result_dims else ())
    return {
        index: tuple(next(sizes) if size is None else size for size in parameter.type.shape)
        for index, parameter in convention.out_params.items()
        if convention.result_dims or None not in parameter.type.shape
    }


def workspace_shapes(
    program: Program, convention: Convention, inputs: Sequence[Argument]
) -> dict[Parameter, Shape]:
    routine = convention.workspace_size
    if routine is None and any(None in each.type.shape for each in convention.workspaces):
        helper = convention.routine.symbol + WORKSPACE_SIZE
        raise CannotRun(f"the workspace is dynamic, and there is no @{helper}")
    sizes = iter(_ask(program, routine, inputs) if routine else ())
    return {
        each: tuple(next(sizes) if size is None else size for size in each.type.shape)
        for each in convention.workspaces
    }


def _ask(program: Program, routine: Routine, inputs: Sequence[Argument]) -> list[int]:
    values = program.call(routine, inputs)
    sizes = [int(value) for value in values if not isinstance(value, Descriptor)]
    if min(sizes) < 0:
        raise CannotRun(f"@{routine.symbol} gives the size {min(sizes)}")
    return sizes
