"""The calling convention of docs/convention.md: what a function takes and returns, and why.

Stored IR has these tags and names, so they never change.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, islice

from mlir import ir

from pydps._mlir.building import integer
from pydps._mlir.ops import DYNAMIC, as_dict

RESULT = "pydps.result"
RETURNED = "pydps.returned"
WORKSPACE = "pydps.workspace"
LENT = "pydps.scratch"
ALIGNMENT = "pydps.alignment"
WRITABLE = "bufferization.writable"
RESULT_DIMS, WORKSPACE_SIZE = SIZE_SUFFIXES = ("_result_dims", "_workspace_size")
WORKSPACE_ALIGNMENT = 64

Tags = Mapping[str, ir.Attribute]


@dataclass(frozen=True)
class Parameter:
    """An argument or a result."""

    type: ir.Type
    tags: Tags

    def tagged(self, tags: Tags) -> Parameter:
        return Parameter(self.type, {**self.tags, **tags})

    def without(self, *names: str) -> Parameter:
        return Parameter(self.type, {n: tag for n, tag in self.tags.items() if n not in names})

    @property
    def is_exclusive(self) -> bool:
        """Whether callers promise that it overlaps nothing else."""
        return any(tag in self.tags for tag in ("bufferize.result", RESULT, WORKSPACE))

    @property
    def writability(self) -> bool | None:
        """What its `bufferization.writable` says, if it has one."""
        flag = self.tags.get(WRITABLE)
        return bool(flag.value) if isinstance(flag, ir.BoolAttr) else None

    @property
    def results_held(self) -> list[int]:
        """The original numbers of the results that the caller finds in this argument."""
        returned = self.tags.get(RETURNED)
        tags = [self.tags.get(RESULT), *(returned if isinstance(returned, ir.ArrayAttr) else ())]
        return [tag.value for tag in tags if isinstance(tag, ir.IntegerAttr)]

    def __str__(self) -> str:
        return f"{self.type} {ir.DictAttr.get(dict(self.tags))}" if self.tags else str(self.type)


@dataclass(frozen=True)
class Signature:
    """Arguments come in this order: the original inputs, the out-params, the workspaces."""

    arguments: tuple[Parameter, ...]
    results: tuple[Parameter, ...]

    @staticmethod
    def of(function: ir.Operation) -> Signature:
        def parameters(types: Sequence[ir.Type], name: str) -> tuple[Parameter, ...]:
            tags = [*map(as_dict, function.attributes.get(name) or ()), *[{}] * len(types)]
            return tuple(map(Parameter, types, tags))

        type_ = function.attributes["function_type"].value
        return Signature(
            parameters(type_.inputs, "arg_attrs"), parameters(type_.results, "res_attrs")
        )

    @cached_property
    def type(self) -> ir.FunctionType:
        return ir.FunctionType.get([a.type for a in self.arguments], [r.type for r in self.results])

    def __str__(self) -> str:
        return f"({', '.join(map(str, self.arguments))}) -> ({', '.join(map(str, self.results))})"

    def arguments_with(self, tag: str) -> list[int]:
        return [number for number, each in enumerate(self.arguments) if tag in each.tags]

    @cached_property
    def workspace(self) -> int | None:
        """The position of the first workspace."""
        return next(iter(self.arguments_with(WORKSPACE)), None)

    @property
    def inputs(self) -> list[int]:
        """The arguments that the function had at first, which are those of its size functions."""
        added = {*self.arguments_with(RESULT), *self.arguments_with(WORKSPACE)}
        return [number for number in range(len(self.arguments)) if number not in added]

    @property
    def next_out_param(self) -> int:
        """The position that a new out-param gets."""
        return len(self.arguments) if self.workspace is None else self.workspace

    @property
    def is_converted(self) -> bool:
        """Whether some result has moved into an argument already."""
        return bool(self.arguments_with(RESULT) or self.arguments_with(RETURNED))

    @property
    def results_held(self) -> set[int]:
        return {number for argument in self.arguments for number in argument.results_held}

    @property
    def result_numbers(self) -> list[int]:
        """The number that each result had before others moved into arguments."""
        moved = self.results_held
        return list(islice((n for n in count() if n not in moved), len(self.results)))

    def with_destinations(
        self, added: Mapping[int, Parameter], reused: Mapping[int, int], *, on_tensors: bool = False
    ) -> Signature:
        """Give each result in `added` that out-param, and each in `reused` that argument.

        A buffer is then no longer returned. A tensor is, and its destination is writable and last.
        """
        numbers = range(len(self.results)) if on_tensors else self.result_numbers
        writable = {WRITABLE: ir.BoolAttr.get(True)} if on_tensors else {}
        arguments = list(self.arguments)
        for result, number in reused.items():
            held = sorted([*arguments[number].without(RESULT).results_held, numbers[result]])
            returned = ir.ArrayAttr.get(list(map(integer, held)))
            arguments[number] = arguments[number].tagged({RETURNED: returned, **writable})
        at = len(arguments) if on_tensors else self.next_out_param
        arguments[at:at] = [
            out_param.tagged({RESULT: integer(numbers[result]), **writable})
            for result, out_param in added.items()
        ]
        moved = () if on_tensors else {*added, *reused}
        results = (result for number, result in enumerate(self.results) if number not in moved)
        return Signature(tuple(arguments), tuple(results))

    def with_workspace(
        self, size: int | None, alignment: int, space: ir.Attribute | None = None
    ) -> Signature:
        """`size` counts bytes, and is None if it depends on the arguments."""
        byte = ir.IntegerType.get_signless(8)
        type_ = ir.MemRefType.get([DYNAMIC if size is None else size], byte, memory_space=space)
        unusual = {ALIGNMENT: integer(alignment)} if alignment > WORKSPACE_ALIGNMENT else {}
        workspace = Parameter(type_, {WORKSPACE: ir.UnitAttr.get(), **unusual})
        return replace(self, arguments=(*self.arguments, workspace))

    def with_alignment(self, number: int, alignment: int) -> Signature:
        """Ask callers to align that argument to at least so many bytes."""
        argument = self.arguments[number]
        most = max(alignment, getattr(argument.tags.get(ALIGNMENT), "value", 0))
        return self.with_changes({number: argument.tagged({ALIGNMENT: integer(most)})})

    def with_changes(
        self, arguments: Mapping[int, Parameter] = {}, results: Mapping[int, Parameter] = {}
    ) -> Signature:
        return Signature(
            tuple(arguments.get(number, old) for number, old in enumerate(self.arguments)),
            tuple(results.get(number, old) for number, old in enumerate(self.results)),
        )
