"""The kernels of one program: one function for each different nest and loop order.

They are a module of their own. It is lowered with the target's `index`, which is fast, while the
program keeps its own, which is right.
"""

from collections.abc import Sequence
from typing import NamedTuple

from mlir import ir

from pydps._codegen.kernels.nests import Body, Nest
from pydps._codegen.kernels.numbers import Number, known, value_of
from pydps._codegen.machines import Machine
from pydps._codegen.references import rename_symbols, symbols_in
from pydps._codegen.to_llvm import lower_to_llvm
from pydps._mlir.building import Builder
from pydps._mlir.layouts import Static, encoded
from pydps._mlir.ops import body, nested_ops, ops_in
from pydps._mlir.templates import render
from pydps._mlir.transform import run_sequence


class Schedule(NamedTuple):
    """A nest's loops from the outside in: those that stay loops, those unrolled, then the lanes."""

    rolled: Sequence[int]
    unrolled: Sequence[int] = ()
    lanes: Sequence[int] = ()

    @property
    def order(self) -> list[int]:
        return [*self.rolled, *self.unrolled, *self.lanes]


class View(NamedTuple):
    """An operand as a strided buffer, with an axis for each loop that moves through it."""

    loops: tuple[int, ...]
    sizes: tuple[Static, ...]
    strides: tuple[Static, ...]
    element: ir.Type

    @property
    def type(self) -> ir.Type:
        layout = ir.StridedLayoutAttr.get(0, encoded(self.strides))
        return ir.MemRefType.get(encoded(self.sizes), self.element, layout)


class Kernel(NamedTuple):
    """All that a kernel's code depends on. Its loops are numbered in the nest's order."""

    extents: tuple[Static, ...]
    is_parallel: tuple[bool, ...]
    views: tuple[View, ...]
    scalar_count: int
    body: Body
    order: tuple[int, ...]
    unrolled_count: int
    lane_count: int


class KernelModule:
    """Collects a kernel for each call that it writes, and builds them all at the end."""

    def __init__(self, module: ir.Operation, machine: Machine, prefix: str) -> None:
        self._module, self._prefix = module, prefix
        self._index_bits = 8 * machine.pointer_bytes
        self._names: dict[Kernel, str] = {}
        # Where each is first called, so that an error in a kernel names a line of the input.
        self._locations: dict[str, ir.Location] = {}

    def call(self, nest: Nest, schedule: Schedule, builder: Builder) -> None:
        """A kernel takes the operands' addresses, the scalars, and then what only the run knows."""
        kernel, numbers = _kernel_of(nest, schedule)
        word, pointer = ir.IntegerType.get_signless(self._index_bits), ir.Type.parse("!llvm.ptr")

        def as_word(number: Number) -> ir.Value:
            return builder.value("arith.index_cast", [value_of(number, builder)], word)

        arguments = [
            *(builder.value("llvm.inttoptr", [as_word(o.address)], pointer) for o in nest.operands),
            *nest.scalars,
            *map(as_word, numbers),
        ]
        if kernel not in self._names:
            self._names[kernel] = f"{self._prefix}kernel{len(self._names)}"
            self._declare(self._names[kernel], [each.type for each in arguments])
        call = builder.op(
            "func.call", arguments, [], {"callee": ir.FlatSymbolRefAttr.get(self._names[kernel])}
        )
        self._locations.setdefault(self._names[kernel], call.location)

    def _declare(self, name: str, inputs: list[ir.Type]) -> None:
        attributes = {
            "sym_name": ir.StringAttr.get(name),
            "sym_visibility": ir.StringAttr.get("private"),
            "function_type": ir.TypeAttr.get(ir.FunctionType.get(inputs, [])),
        }
        builder = Builder(ir.InsertionPoint(body(self._module)), self._module.location)
        builder.op("func.func", attributes=attributes, regions=1)

    def scheduled(self) -> ir.Module:
        """The kernels on buffers, with their loops, registers and vectors."""
        kernels = {name: kernel for kernel, name in self._names.items()}
        variables = {"kernels": kernels, "word": f"i{self._index_bits}"}
        module = ir.Module.parse(render("transform_scripts/compile/kernels.mlir.j2", **variables))
        for function in ops_in(module.body):
            location = self._locations[function.attributes["sym_name"].value.removesuffix("_loops")]
            for op in nested_ops(function):
                op.location = location
        if kernels:
            script = render("transform_scripts/compile/schedule_kernels.mlir.j2", **variables)
            run_sequence(ir.Module.parse(script), "schedule_kernels", module.operation)
        return module

    def link(self) -> None:
        """Replace the declarations, once the program is in the LLVM dialect."""
        kernels, names = self.scheduled(), set(self._names.values())
        lower_to_llvm(kernels.operation, self._index_bits)
        # The messages of asserts are numbered in each module.
        texts = (n for n, op in symbols_in(kernels.operation).items() if op.name != "llvm.func")
        rename_symbols(kernels.operation, {name: self._prefix + name for name in texts})
        present = symbols_in(self._module)
        for name, op in symbols_in(kernels.operation).items():
            if name in names and name in present:
                present.pop(name).erase()
            if name not in present:
                op.clone(ir.InsertionPoint(body(self._module)))


def _kernel_of(nest: Nest, schedule: Schedule) -> tuple[Kernel, list[Number]]:
    """The kernel, and its dynamic extents and strides."""
    loops = nest.loops
    order, unrolled, lanes = (
        [n for n in part if n in loops] for part in (schedule.order, *schedule[1:])
    )
    assert sorted(order) == loops
    numbers = [nest.extents[loop] for loop in loops]
    # An op takes its extents from its operands, so the first gets the loops that none has.
    idle = [n for n in loops if all(operand.strides[n] == 0 for operand in nest.operands)]
    views: list[View] = []
    for operand, element in zip(nest.operands, nest.body.types, strict=False):
        own = [n for n in order if operand.strides[n] != 0 or (n in idle and not views)]
        numbers += [operand.strides[loop] for loop in own]
        sizes, strides = (
            tuple(known(of[n]) for n in own) for of in (nest.extents, operand.strides)
        )
        views.append(View(tuple(map(loops.index, own)), sizes, strides, element))
    kernel = Kernel(
        tuple(known(nest.extents[loop]) for loop in loops),
        tuple(nest.is_parallel[loop] for loop in loops),
        tuple(views),
        len(nest.scalars),
        nest.body,
        tuple(map(loops.index, order)),
        len(unrolled),
        len(lanes),
    )
    return kernel, [number for number in numbers if known(number) is None]
