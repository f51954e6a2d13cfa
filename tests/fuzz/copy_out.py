"""Programs that copy temporaries to arguments, for the guards of the stock library.

All buffers of a program have one shape, so any op may take any of them. Most ops keep away from the
argument that is about to be overwritten; the others are the near misses.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from math import prod

from .writer import DYNAMIC_SIZE, Module, Shape, Writer, commas, known, typed

_SHAPES: list[Shape] = [(), (4,), (DYNAMIC_SIZE,), (DYNAMIC_SIZE, 3), (2, DYNAMIC_SIZE, 2)]


@dataclass(frozen=True)
class Buffer:
    name: str
    type: str


class CopyOutWriter(Writer):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self.shape = self.one_of(_SHAPES)
        self.risk = self.one_of([0, 5, 15, 30])
        self.frees = self.chance(60)
        self.branches = self.chance(15)
        self.plain = self.type_of(dynamic=False)
        self.usual = self.type_of(dynamic=self.chance(30))
        self.arguments = [
            Buffer(self.name("%a"), self.usual if self.chance(75) else self.odd_type())
            for _ in range(3 + self.below(2))
        ]
        self.aliases: list[Buffer] = []
        self.helpers: dict[str, str] = {}

    def write_module(self, args_may_alias: bool) -> None:
        is_called = False
        # `restrict` promises that they do not.
        if not args_may_alias and self.chance(15):
            self.write_on_tensors()
        else:
            is_called = self.chance(25)
            for _ in range(self.one_of([1, 1, 2, 3])):
                self.write_episode()
        self.line("return")
        parameters = [f"{each.name}: {each.type}" for each in self.arguments]
        self.finish("private @kernel" if is_called else "@main", parameters, [])
        if is_called:
            self.write_caller(parameters)

    def write_caller(self, parameters: Sequence[str]) -> None:
        caller, passed = Writer(self.module), []
        for argument in self.arguments:
            alike = [each for each in self.arguments if each.type == argument.type]
            passed.append((self.one_of(alike) if self.chance(20) else argument).name)
        types = [*self.scalar_types, *(each.type for each in self.arguments)]
        operands = commas([*caller.scalar_arguments(), *passed])
        caller.line(f"func.call @kernel({operands}) : ({commas(types)}) -> ()")
        caller.line("return")
        caller.finish("@main", parameters, [])

    # Types

    def type_of(self, dynamic: bool, layout: str = "", kind: str = "memref") -> str:
        sizes = [None if dynamic and size == DYNAMIC_SIZE else size for size in self.shape]
        return f"{kind}<{''.join(f'{known(size)}x' for size in sizes)}{self.element}{layout}>"

    def any_layout(self) -> str:
        return f", strided<[{commas(['?'] * len(self.shape))}], offset: ?>"

    def odd_type(self) -> str:
        strides = [prod(self.shape[axis + 1 :]) for axis in range(len(self.shape))]
        padded = f", strided<[{commas([2 * each for each in strides])}], offset: 3>"
        return self.type_of(self.chance(50), self.one_of(["", "", self.any_layout(), padded]))

    # Buffers

    def allocate(self, like: Buffer) -> tuple[Buffer, Callable[[], None]]:
        """A temporary, and what frees it."""
        dynamic = "?x" in like.type if self.chance(85) else self.chance(50)
        type_ = self.type_of(dynamic)
        op = self.one_of(["memref.alloc"] * 3 + ["memref.alloca"])
        sizes = commas(self.dynamic_sizes() if dynamic else [])
        name = self.value(f"{op}({sizes}) {self.one_of(['', '{alignment = 64}'])} : {type_}")

        def free() -> None:
            if self.frees and op == "memref.alloc":
                self.line(f"memref.dealloc {name} : {type_}")

        return Buffer(name, type_), free

    def dynamic_sizes(self) -> list[str]:
        like = self.one_of(self.arguments)
        return [
            self.value(f"memref.dim {like.name}, {self.constant(axis)} : {like.type}")
            for axis, size in enumerate(self.shape)
            if size == DYNAMIC_SIZE
        ]

    def cast(self, buffer: Buffer) -> Buffer:
        is_strided = "strided" in buffer.type or self.chance(30)
        type_ = self.type_of(self.chance(60), self.any_layout() if is_strided else "")
        return Buffer(self.value(f"memref.cast {buffer.name} : {buffer.type} to {type_}"), type_)

    def maybe_cast(self, buffer: Buffer) -> Buffer:
        while self.chance(15):
            buffer = self.cast(buffer)
        return buffer

    def alias(self, buffer: Buffer) -> Buffer:
        """Another name for all of it, or for a choice between it and an argument."""
        kind = self.below(3)
        if kind == 0 and buffer.type == self.plain:
            rank = len(self.shape)
            window = f"[{commas([0] * rank)}] [{commas(self.shape)}] [{commas([1] * rank)}]"
            strides = commas([prod(self.shape[axis + 1 :]) for axis in range(rank)])
            type_ = self.type_of(False, f", strided<[{strides}]>")
            text = f"memref.subview {buffer.name}{window} : {buffer.type} to {type_}"
            return Buffer(self.value(text), type_)
        alike = [each for each in self.arguments if each.type == buffer.type]
        if kind == 1 and alike:
            choices = commas([self.one_of(self.conditions), buffer.name, self.one_of(alike).name])
            return Buffer(self.value(f"arith.select {choices} : {buffer.type}"), buffer.type)
        return self.cast(buffer)

    def other_than(self, target: Buffer) -> Buffer:
        if self.chance(self.risk):
            return self.one_of([target, *self.aliases])
        return self.one_of([each for each in self.arguments if each != target])

    # Ops

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        aliases = list(self.aliases)
        self.line(header + " {")
        with self.scope(), self.region():
            yield
        self.line("}")
        self.aliases = aliases

    def repeated(self) -> str:
        limit = self.one_of(["%n", "%n", self.constant(0), self.constant(3)])
        return f"scf.for {self.name()} = {self.constant(0)} to {limit} step {self.constant(1)}"

    def choice(self) -> str:
        return f"scf.if {self.one_of(self.conditions)}"

    def copy(self, source: Buffer, target: Buffer) -> None:
        if self.chance(70):
            self.line(f"memref.copy {source.name}, {target.name} : {source.type} to {target.type}")
        else:
            ins, outs = f"{source.name} : {source.type}", f"{target.name} : {target.type}"
            self.line(f"linalg.copy ins({ins}) outs({outs})")

    def compute(self, inputs: Sequence[Buffer], output: Buffer) -> None:
        """Overwrite all of `output` with two inputs combined."""
        kind = self.below(4)
        if kind == 0:
            self.compute_in_loops(inputs, output)
        elif kind == 1:
            axes = commas("ijk"[: len(self.shape)])
            *ins, outs = [(each.name, each.type, axes) for each in [*inputs, output]]
            self.generic(ins, outs, ["parallel"] * len(self.shape), lambda e: self.combine(e[:-1]))
        else:
            operands = typed([each.name for each in inputs], [each.type for each in inputs])
            op = self.one_of(["linalg.add", "linalg.sub"])
            self.line(f"{op} ins({operands}) outs({output.name} : {output.type})")

    def compute_in_loops(self, inputs: Sequence[Buffer], output: Buffer) -> None:
        dialect = self.one_of(["affine", "memref"])
        indices = [self.name("%i") for _ in self.shape]
        with ExitStack() as loops:
            for index, size in zip(indices, self.shape, strict=True):
                loops.enter_context(self.block(f"affine.for {index} = 0 to {size}"))
            at = f"[{commas(indices)}]"
            loaded = [
                self.value(f"{dialect}.load {each.name}{at} : {each.type}") for each in inputs
            ]
            self.line(f"{dialect}.store {self.combine(loaded)}, {output.name}{at} : {output.type}")

    def call(self, buffer: Buffer) -> None:
        """Doubles it."""
        if buffer.type not in self.helpers:
            self.helpers[buffer.type] = self.name("@double")
            operands = typed(["%b", "%b"], [buffer.type] * 2)
            self.module.symbols.append(
                f"func.func private {self.helpers[buffer.type]}(%b: {buffer.type}) {{\n"
                f"  linalg.add ins({operands}) outs(%b : {buffer.type})\n  return\n}}"
            )
        self.line(f"func.call {self.helpers[buffer.type]}({buffer.name}) : ({buffer.type}) -> ()")

    def leave_early(self) -> None:
        leave, stay = self.name("^b"), self.name("^b")
        self.line(f"cf.cond_br {self.one_of(self.conditions)}, {leave}, {stay}")
        self.line(f"{leave}:")
        self.line("return")
        self.line(f"{stay}:")

    def disturb(self, buffers: Sequence[Buffer]) -> None:
        """Something that a guard must notice, if it is in the wrong place."""
        buffer, kind = self.one_of(buffers), self.below(6)
        if self.branches and not self.nesting and self.chance(60):
            self.leave_early()
        elif kind == 0:
            self.guard()
        elif kind == 1:
            self.call(buffer)
        elif kind == 2:
            self.compute([buffer, self.one_of(self.arguments)], self.one_of(self.arguments))
        elif kind == 3:
            self.compute([self.one_of(buffers), self.one_of(self.arguments)], buffer)
        else:
            self.aliases.append(self.alias(buffer))

    def work(self, temporary: Buffer, target: Buffer) -> None:
        """A step between the first write of `temporary` and its copy."""
        kind = self.below(6)
        if self.chance(self.risk):
            self.disturb([temporary, target, *self.aliases])
        elif kind < 2 and self.nesting < 3:
            with self.block(self.repeated() if kind else self.choice()):
                for _ in range(1 + self.below(2)):
                    self.work(temporary, target)
        elif kind == 2:
            self.compute([temporary, self.other_than(target)], self.other_than(target))
        elif kind == 3 and self.nesting < 2 and self.chance(40):
            self.write_episode()
        else:
            self.compute([temporary, self.other_than(target)], self.maybe_cast(temporary))

    def initialize(self, temporary: Buffer, target: Buffer) -> None:
        kind = self.below(4)
        if kind == 0:
            value = f"{self.scalar()} : {self.element}"
            self.line(f"linalg.fill ins({value}) outs({temporary.name} : {temporary.type})")
        elif kind == 1:
            self.copy(self.other_than(target), temporary)
        else:
            self.compute([self.other_than(target), self.other_than(target)], temporary)

    def write_episode(self) -> None:
        """Compute a temporary and copy it out. A region may open at any step of that."""
        target, aliases = self.one_of(self.arguments), list(self.aliases)
        opening = self.weighted({"none": 12, "allocation": 2, "write": 2, "copy": 1})
        with ExitStack() as stack:

            def step(name: str) -> None:
                if name == opening:
                    header = self.repeated() if self.chance(60) else self.choice()
                    stack.enter_context(self.block(header))

            def allocate() -> Buffer:
                temporary, free = self.allocate(target)
                stack.callback(free)
                return temporary

            step("allocation")
            temporary = allocate()
            step("write")
            if self.chance(20 + self.risk):
                self.disturb([target])
            self.initialize(temporary, target)
            for _ in range(self.below(4)):
                self.work(temporary, target)
            while self.chance(20):
                source, temporary = temporary, allocate()
                self.copy(source, temporary)
            step("copy")
            self.copy(self.maybe_cast(temporary), self.maybe_cast(target))
            while self.chance(15 + self.risk):
                if self.chance(50):
                    self.disturb([temporary, target, *self.aliases])
                else:
                    self.copy(temporary, self.other_than(target))
        self.aliases = aliases

    def write_on_tensors(self) -> None:
        """Buffers at the boundary and tensors inside."""
        first, second, *targets = self.arguments
        dynamic = self.chance(40)
        tensor = self.type_of(dynamic, kind="tensor")

        def own_type(buffer: Buffer) -> str:
            return self.type_of("?x" in buffer.type, kind="tensor")

        def read(buffer: Buffer) -> str:
            own = own_type(buffer)
            text = f"bufferization.to_tensor {buffer.name} restrict : {buffer.type} to {own}"
            return self.value(f"tensor.cast {self.value(text)} : {own} to {tensor}")

        values = [read(first), read(second)]
        for target in targets:
            for _ in range(1 + self.below(3)):
                sizes = commas(self.dynamic_sizes() if dynamic else [])
                empty = self.value(f"tensor.empty({sizes}) : {tensor}")
                ins = typed([self.recent(values), self.one_of(values)], [tensor] * 2)
                outs = f"{empty if self.chance(60) else self.recent(values)} : {tensor}"
                values.append(self.value(f"linalg.sub ins({ins}) outs({outs}) -> {tensor}"))
            if self.chance(self.risk):
                self.compute([target, target], self.one_of(targets))
            own = own_type(target)
            result = self.value(f"tensor.cast {values[-1]} : {tensor} to {own}")
            self.line(
                f"bufferization.materialize_in_destination {result} in restrict writable "
                f"{target.name} : ({own}, {target.type}) -> ()"
            )
