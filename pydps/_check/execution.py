"""Runs one function once under watch, and records all that its caller could observe."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pydps._check.abi import Argument, Descriptor
from pydps._check.buffers import Buffer
from pydps._check.calling_convention import WORKSPACE_ALIGNMENT, Convention, Parameter
from pydps._check.compiled import Program
from pydps._check.heap import Heap, Kind
from pydps._check.size_functions import out_param_shapes, workspace_shapes
from pydps._check.value_types import Array, Shape, describe_shape
from pydps._check.verdicts import CannotRun

_AMPLE_ALIGNMENT = 256

State = Mapping[str, Array]


@dataclass
class Outcome:
    """What one run showed. After a fault, nothing else is filled in."""

    fault: str | None = None
    results: list[Array] = field(default_factory=list)
    arguments: dict[int, Array] = field(default_factory=dict)
    globals: dict[str, Array] = field(default_factory=dict)
    printed: bytes = b""
    false_alignment: int | None = None
    race: str | None = None
    overlapping_copy: str | None = None
    false_distinction: str | None = None
    stack_bytes: int = 0
    leaked_sizes: list[int] = field(default_factory=list)
    # Returned buffers that are whole allocations, and those with no allocation of their own.
    owned_results: set[int] = field(default_factory=set)
    borrowed_results: set[int] = field(default_factory=set)


@dataclass(frozen=True)
class Setup:
    """All that a run depends on, but for the values of the globals."""

    inputs: Sequence[Array]
    # The byte that uninitialized memory is full of.
    junk: int
    # Maps an input to an earlier one whose buffer it gets.
    shared: Mapping[int, int] = field(default_factory=dict)
    # Otherwise a buffer has the alignment that the signature asks for, and no more.
    aligns_inputs: bool = True
    aligns_out_params: bool = True


class Frame:
    """The arguments of one call."""

    def __init__(
        self,
        program: Program,
        convention: Convention,
        setup: Setup,
        expected_shapes: Sequence[Shape] = (),
    ) -> None:
        inputs, junk, shared = setup.inputs, setup.junk, setup.shared
        self.buffers: dict[int, Buffer] = {}
        self.labels: dict[int, str] = {}
        self._scalars: dict[int, Array] = {}
        for index, (parameter, value) in enumerate(zip(convention.inputs, inputs, strict=True)):
            if not parameter.type.is_shaped:
                self._scalars[parameter.position] = value
            elif index in shared:
                twin = convention.inputs[shared[index]]
                self.buffers[parameter.position] = self.buffers[twin.position]
            else:
                alignment = _AMPLE_ALIGNMENT if setup.aligns_inputs else 1
                self._add(parameter, value.shape, alignment, f"argument {index}")
                self.buffers[parameter.position].write(value)

        given = self.arguments(convention.inputs)
        shapes = dict(enumerate(expected_shapes)) | out_param_shapes(program, convention, given)
        for index, parameter in convention.out_params.items():
            if index not in shapes:
                raise CannotRun(f"nothing gives the sizes of the out-param for result {index}")
            alignment = _AMPLE_ALIGNMENT if setup.aligns_out_params else 1
            self._add(parameter, shapes[index], alignment, f"the out-param for result {index}")
            self.buffers[parameter.position].fill(junk)
        for parameter, shape in workspace_shapes(program, convention, given).items():
            which = f" in argument {parameter.position}" * (len(convention.workspaces) > 1)
            self._add(parameter, shape, WORKSPACE_ALIGNMENT, f"the workspace{which}")
            self.buffers[parameter.position].fill(junk)

    def arguments(self, parameters: Sequence[Parameter]) -> list[Argument]:
        return [
            self.buffers[each.position].descriptor
            if each.position in self.buffers
            else self._scalars[each.position]
            for each in parameters
        ]

    def value(self, position: int) -> Array:
        if position in self.buffers:
            return self.buffers[position].read()
        return self._scalars[position]

    def _add(self, parameter: Parameter, shape: Shape, alignment: int, label: str) -> None:
        if not parameter.type.is_shaped or not parameter.type.admits(shape):
            raise CannotRun(f"{label} is {parameter.type.text}, not {describe_shape(shape)}")
        alignment = max(alignment, parameter.alignment, parameter.type.dtype.alignment)
        self.buffers[parameter.position] = Buffer(parameter.type, shape, alignment)
        self.labels[parameter.position] = label


class Runner:
    def __init__(self, program: Program) -> None:
        assert program.heap
        self.program = program
        self.heap: Heap = program.heap
        self.initial_state: State = {
            name: type_.copy_of(memory) for name, (type_, memory) in program.globals.items()
        }

    def run(
        self,
        convention: Convention,
        setup: Setup,
        state: State,
        expected_shapes: Sequence[Shape] = (),
    ) -> Outcome:
        for name, (_, memory) in self.program.globals.items():
            memory[...] = state[name]
        self.heap.reset(setup.junk)
        self.program.races.reset()
        self.program.copies.reset()
        self.program.distinct_objects.reset()
        self.program.transfers.reset(setup.junk)
        frame = Frame(self.program, convention, setup, expected_shapes)
        # Too small a buffer would be overrun, which says less than the size does.
        for index, parameter in convention.out_params.items():
            shape = frame.buffers[parameter.position].descriptor.shape
            if expected_shapes and shape != expected_shapes[index]:
                sizes = f"{describe_shape(shape)}, not {describe_shape(expected_shapes[index])}"
                return Outcome(f"gives result {index} the shape {sizes}")

        routine = convention.routine
        returned = self.program.call(routine, frame.arguments(routine.parameters))
        self.program.transfers.finish()
        for position, label in frame.labels.items():
            if not frame.buffers[position].surroundings_are_intact():
                self.heap.report(f"writes outside {label}")
        self.heap.inspect()
        self.program.races.finish()
        outcome = Outcome(
            false_alignment=self.heap.false_alignment,
            race=self.program.races.found,
            overlapping_copy=self.program.copies.overlapping,
            false_distinction=self.program.distinct_objects.overlapping,
            stack_bytes=self.heap.peak_stack_bytes,
        )
        unclaimed = {at: block for at, block in self.heap.live.items() if block.kind is Kind.HEAP}
        for index, result in enumerate(convention.results):
            value = returned[result.position] if result.home == "returned" else None
            if isinstance(value, Descriptor):
                self._inspect_returned(index, value)
                block = unclaimed.pop(value.allocated, None)
                if block is None:
                    outcome.borrowed_results.add(index)
                elif block.size == math.prod(value.shape) * result.type.dtype.itemsize:
                    outcome.owned_results.add(index)
            if self.heap.fault:
                break
            if isinstance(value, Descriptor):
                value = result.type.copy_of(value.view(result.type.dtype))
            outcome.results.append(frame.value(result.position) if value is None else value)
        if self.heap.fault:
            return Outcome(self.heap.fault)

        outcome.leaked_sizes = [block.size for block in unclaimed.values()]
        for index, parameter in enumerate(convention.inputs):
            if parameter.type.is_shaped:
                outcome.arguments[index] = frame.value(parameter.position)
        for name, (type_, memory) in self.program.globals.items():
            outcome.globals[name] = type_.copy_of(memory)
        return outcome

    def _inspect_returned(self, index: int, buffer: Descriptor) -> None:
        block = self.heap.live.get(buffer.allocated)
        if buffer.allocated in self.heap.freed:
            self.heap.report(f"returns freed memory as result {index}")
        elif block and block.kind is Kind.STACK:
            self.heap.report(f"returns stack memory as result {index}")
        elif any(size < 0 for size in buffer.shape):
            self.heap.report(f"gives result {index} the shape {describe_shape(buffer.shape)}")
