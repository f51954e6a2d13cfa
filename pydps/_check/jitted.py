"""Calls a compiled function on NumPy arrays."""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from pydps._check.abi import Argument, Descriptor
from pydps._check.arrays import aligned_empty, as_descriptor, as_scalar
from pydps._check.calling_convention import WORKSPACE_ALIGNMENT, Parameter
from pydps._check.compiled import C_LIBRARY, Program
from pydps._check.heap import JUNK
from pydps._check.loading import Entry
from pydps._check.size_functions import out_param_shapes, workspace_shapes
from pydps._check.value_types import Array, describe_shape
from pydps._check.writes import may_write
from pydps._errors import Error

# What MLIR gives a global in place of an allocation's address.
_GLOBAL = 0xDEADBEEF


def free_returned(returned: Sequence[Argument], arguments: Sequence[Argument]) -> None:
    """Free each allocation once. Arguments and globals, and views of them, are not allocations."""
    addresses = {value.allocated for value in returned if isinstance(value, Descriptor)}
    borrowed = {value.allocated for value in arguments if isinstance(value, Descriptor)}
    for address in addresses - borrowed - {_GLOBAL}:
        C_LIBRARY.free(ctypes.c_void_p(address))


class JitFunction:
    """Takes the original arguments and returns the original results: none, one or a tuple.

    `out` gives arrays for the out-params, in order; `None` in place of one has it made.
    """

    def __init__(self, entry: Entry, program: Program, args_may_alias: bool) -> None:
        self._name = entry.function.name
        self._convention = entry.convention
        self._program = program
        self._args_may_alias = args_may_alias
        self._written = {
            parameter.position
            for parameter in entry.convention.routine.parameters
            if may_write(entry.functions, entry.function, parameter.position)
        }
        self._workspaces: dict[Parameter, Array] = {}
        self._lock = threading.Lock()  # Calls share the workspaces.

    def __repr__(self) -> str:
        return f"<pydps.jit @{self._name}>"

    def __call__(self, *inputs: Any, out: Array | Sequence[Array | None] | None = None) -> Any:
        convention = self._convention
        if len(inputs) != len(convention.inputs):
            raise Error(
                f"error: @{self._name} takes {len(convention.inputs)} arguments, not {len(inputs)}"
            )
        call = _Arguments(self._name)
        for index, (parameter, value) in enumerate(zip(convention.inputs, inputs, strict=True)):
            call.add(parameter, value, f"argument {index}", parameter.position in self._written)
        with self._lock:
            given = [call.packed[parameter.position] for parameter in convention.inputs]
            self._add_out_params(call, given, out)
            self._refuse_overlap(call)
            for parameter, (size,) in workspace_shapes(self._program, convention, given).items():
                workspace = self._hold_workspace(parameter, size)
                call.add(parameter, workspace, "the workspace", written=True)
            results = self._run(call)
        return results[0] if len(results) == 1 else tuple(results) or None

    def _add_out_params(self, call: _Arguments, inputs: list[Argument], out: object) -> None:
        out_params = self._convention.out_params
        if out is None:
            out = [None] * len(out_params)
        arrays: list[Any] = list(out) if isinstance(out, list | tuple) else [out]
        if len(arrays) != len(out_params):
            raise Error(
                f"error: @{self._name} has {len(out_params)} out-params, "
                f"but out gives {len(arrays)}"
            )
        shapes = out_param_shapes(self._program, self._convention, inputs)
        for (index, parameter), array in zip(out_params.items(), arrays, strict=True):
            label = f"out for result {index}"
            if array is None and index not in shapes:
                raise Error(f"error: {label} of @{self._name} is needed: nothing gives its sizes")
            if array is None:
                alignment = max(parameter.alignment, WORKSPACE_ALIGNMENT)
                array = aligned_empty(shapes[index], parameter.type.dtype, alignment)
            call.add(parameter, array, label, written=True)
            if array.shape != shapes.get(index, array.shape):
                sizes = f"{describe_shape(shapes[index])}, not {describe_shape(array.shape)}"
                raise Error(f"error: {label} of @{self._name} must have shape {sizes}")

    def _refuse_overlap(self, call: _Arguments) -> None:
        exclusive = {parameter.position for parameter in self._convention.out_params.values()}
        if not self._args_may_alias:
            exclusive |= self._written & call.values.keys()
        for position in sorted(exclusive, reverse=True):
            for other, array in call.values.items():
                if other != position and np.shares_memory(call.values[position], array):
                    raise Error(
                        f"error: {call.labels[position]} of @{self._name} may be written, "
                        f"so it must not overlap {call.labels[other]}"
                    )

    def _hold_workspace(self, parameter: Parameter, size: int) -> Array:
        if parameter not in self._workspaces or size > self._workspaces[parameter].size:
            alignment = max(parameter.alignment, WORKSPACE_ALIGNMENT)
            self._workspaces[parameter] = aligned_empty((size,), parameter.type.dtype, alignment)
        return self._workspaces[parameter][:size]

    def _run(self, call: _Arguments) -> list[Any]:
        routine = self._convention.routine
        arguments = [call.packed[parameter.position] for parameter in routine.parameters]
        returned = self._program.call(routine, arguments)
        results = []
        for result in self._convention.results:
            if result.home != "returned":
                results.append(call.values[result.position])
            elif isinstance(value := returned[result.position], Descriptor):
                results.append(result.type.copy_of(value.view(result.type.dtype)))
            else:
                results.append(value[()])
        if self._program.heap:
            self._program.heap.reset(JUNK[0])
        else:
            free_returned(returned, arguments)
        return results


class _Arguments:
    """The arguments of one call, by position."""

    def __init__(self, function: str) -> None:
        self._function = function
        self.values: dict[int, Array] = {}
        self.packed: dict[int, Argument] = {}
        self.labels: dict[int, str] = {}

    def add(self, parameter: Parameter, value: Any, label: str, written: bool) -> None:
        position, subject = parameter.position, f"{label} of @{self._function}"
        if parameter.type.is_shaped:
            self.packed[position] = as_descriptor(value, parameter, subject)
            if written and not value.flags.writeable:
                raise Error(f"error: {subject} may be written, but the array is read-only")
        else:
            self.packed[position] = value = as_scalar(value, parameter.type, subject)
        self.values[position], self.labels[position] = value, label
