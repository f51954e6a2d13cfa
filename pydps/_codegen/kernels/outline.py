"""Replaces each structured op and each copy by calls of kernels."""

from dataclasses import replace
from math import prod

from mlir import ir

from pydps._codegen.kernels.constants import Constants
from pydps._codegen.kernels.kernel_module import KernelModule, Schedule
from pydps._codegen.kernels.nests import Nest, Operand, copy_body, dense_strides
from pydps._codegen.kernels.numbers import Formula, base_address, value_of
from pydps._codegen.kernels.overlap_checks import check_apart
from pydps._codegen.kernels.read_nests import Surroundings, read_nest
from pydps._codegen.kernels.register_tiles import Side, Tile, best_tile, panel_loops
from pydps._codegen.machines import Machine
from pydps._mlir.building import Builder, integer
from pydps._mlir.elements import DataLayout
from pydps._mlir.ops import nested_ops

PANEL_ALIGNMENT = 64
# The regions in which a call, and an `scf` op around it, may stand.
_HOLDERS = ("affine.", "func.func", "scf.")


class Outliner:
    """The only allocations that it adds are panels. Each is freed before the next begins."""

    def __init__(self, module: ir.Operation, machine: Machine, prefix: str) -> None:
        self._machine, self._data_layout = machine, DataLayout.at(module)
        self._constants = Constants(module, prefix)
        self._may_use_panels = False
        self.kernels = KernelModule(module, machine, prefix)

    def outline(
        self, function: ir.Operation, exclusive: frozenset[ir.Value], *, may_use_panels: bool
    ) -> None:
        """`exclusive` are the arguments that overlap nothing else if they are written."""
        self._may_use_panels = may_use_panels
        around = Surroundings(self._data_layout, exclusive, self._constants.by_name)
        candidates = [op for op in nested_ops(function) if _is_candidate(op)]
        for op in candidates:
            if (reading := read_nest(op, around)) is None:
                continue
            builder = Builder.before(op)
            nest = self._constants.with_splats_shrunk(reading.nest, builder).merged()
            if not reading.doubts:
                self._run(nest, builder)
                op.erase()
                continue
            branch = builder.op("scf.if", [check_apart(nest, reading.doubts, builder)], regions=2)
            apart, overlapping = (Builder.in_new_block(region)[0] for region in branch.regions)
            self._run(nest, apart)
            apart.op("scf.yield")
            op.move_before(overlapping.op("scf.yield"))

    def _run(self, nest: Nest, builder: Builder, main: Tile | None = None) -> None:
        """`main` is the tile of a nest whose rest this one is."""
        tile = best_tile(
            nest, self._machine, may_use_panel=self._may_use_panels, may_leave_rest=main is None
        )
        # The rest needs its own part of a packed constant, or the whole original would stay.
        for number in set(main.packed if main else ()) - set(tile.packed):
            nest = self._constants.pack(nest, number, nest.loops, builder)
            tile = tile._replace(panel=None) if tile.panel == number else tile
        if tile.lanes is None:
            self._run_tiles(nest, [], tile.unrolled, [], builder)
            return
        if rest := nest.rest(*tile.lanes):
            self._run(rest, builder, tile)
        across, lanes = tile.lanes[0], len(nest.extents)
        nest = nest.tiled(*tile.lanes)
        for number in tile.packed:
            order = [across, *(n for n in nest.parallel_loops if n not in (across, lanes))]
            nest = self._constants.pack(nest, number, [*order, *nest.ordered_loops, lanes], builder)
        if tile.panel is None:
            self._run_tiles(nest, [across] if tile.packed else [], tile.unrolled, [lanes], builder)
        else:
            self._run_by_panels(nest, tile.panel, tile.unrolled, lanes, builder)

    def _run_by_panels(
        self, nest: Nest, number: int, unrolled: tuple[Side, ...], lanes: int, builder: Builder
    ) -> None:
        """Copy as much of an operand as one tile reads, and run all the tiles that read it."""
        source, element = nest.operands[number], nest.body.types[number]
        inner = [*panel_loops(nest, source), lanes]
        size = prod(nest.extents[loop] for loop in inner) * source.element_bytes
        type_ = ir.MemRefType.get([size], ir.IntegerType.get_signless(8))
        buffer = builder.alloc(type_, alignment=integer(PANEL_ALIGNMENT))
        panel = Operand(
            base_address(buffer, builder), dense_strides(nest, inner), source.element_bytes
        )
        inside = builder
        for loop in nest.parallel_loops:
            if loop != lanes and source.strides[loop] != 0:
                inside, counter = _in_new_loop(inside, value_of(nest.extents[loop], inside))
                nest = nest.part(loop, Formula.of(counter), 1)
        extents = tuple(extent if n in inner else 1 for n, extent in enumerate(nest.extents))
        operands = nest.operands[number], panel
        copy = replace(
            nest, extents=extents, operands=operands, scalars=(), body=copy_body(element)
        )
        copy = replace(copy, is_parallel=(True,) * len(extents)).merged()
        self.kernels.call(copy, Schedule([n for n in inner if n != lanes], (), [lanes]), inside)
        self._run_tiles(nest.with_operand(number, panel), [], unrolled, [lanes], inside)
        builder.dealloc(buffer)

    def _run_tiles(
        self,
        nest: Nest,
        outermost: list[int],
        sides: tuple[Side, ...],
        lanes: list[int],
        builder: Builder,
        unrolled: tuple[int, ...] = (),
    ) -> None:
        """Cut the loops of `sides` into tiles. The rest of a loop is one smaller tile."""
        if not sides:
            others = [n for n in nest.parallel_loops if n not in (*outermost, *unrolled, *lanes)]
            schedule = Schedule([*outermost, *others, *nest.ordered_loops], unrolled, lanes)
            self.kernels.call(nest, schedule, builder)
            return
        (loop, size), later = sides[0], sides[1:]
        inner = (*unrolled, len(nest.extents))
        self._run_tiles(nest.tiled(loop, size), outermost, later, lanes, builder, inner)
        if rest := nest.rest(loop, size):
            inner = (*unrolled, loop) if isinstance(rest.extents[loop], int) else unrolled
            self._run_tiles(rest, outermost, later, lanes, builder, inner)


def _is_candidate(op: ir.Operation) -> bool:
    is_work = op.name == "memref.copy" or (op.name.startswith("linalg.") and len(op.regions))
    return bool(is_work and op.parent.name.startswith(_HOLDERS))


def _in_new_loop(builder: Builder, count: ir.Value) -> tuple[Builder, ir.Value]:
    loop = builder.op("scf.for", [builder.index(0), count, builder.index(1)], regions=1)
    inside, (counter,) = Builder.in_new_block(loop.regions[0], [count.type])
    return Builder.before(inside.op("scf.yield")), counter
