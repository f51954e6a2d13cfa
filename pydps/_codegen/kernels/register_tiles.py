"""Chooses the part of a nest's outputs that stays in registers while its sums run.

Lanes and unrolling go along parallel loops alone, so no choice can change a result.
"""

from collections.abc import Iterator
from itertools import combinations, product
from math import prod
from typing import NamedTuple

from mlir import ir

from pydps._codegen.kernels.nests import Body, Nest, Operand, Step
from pydps._codegen.kernels.numbers import known
from pydps._codegen.machines import Machine
from pydps._mlir.layouts import may_overlap_itself

# A loop, and how many of its iterations a tile has.
Side = tuple[int, int]

# libm computes these a lane at a time.
_CALLS = (
    "arith.remf",
    *(f"math.{name}" for name in ("cos", "erf", "exp", "log", "powf", "sin", "tanh")),
)
# In additions. Of the ops outside `arith`, only these get lanes.
_COSTS = {
    "arith.divf": 16,
    "math.absf": 1,
    "math.fma": 1,
    "math.rsqrt": 32,
    "math.sqrt": 16,
} | dict.fromkeys(_CALLS, 160)
_LANE_TYPES = ("bf16", "f16", "f32", "f64", "i1", "i8", "i16", "i32", "i64")
# What a dynamic extent is taken to be.
_NOMINAL_EXTENT = 32
_MOST_PANEL_BYTES = 512 << 10
_MOST_VECTORS = 4
_MOST_UNROLLING = 14


class Tile(NamedTuple):
    lanes: Side | None = None
    unrolled: tuple[Side, ...] = ()
    # The inputs whose lanes lie apart, and are brought together: the constants once and for all,
    # and one other whenever the op runs, a panel at a time.
    packed: tuple[int, ...] = ()
    panel: int | None = None

    @property
    def sides(self) -> tuple[Side, ...]:
        return (*self.unrolled, self.lanes) if self.lanes else self.unrolled


def best_tile(nest: Nest, machine: Machine, *, may_use_panel: bool, may_leave_rest: bool) -> Tile:
    """Without a sum there is nothing to keep in registers, and LLVM finds the vectors itself."""
    outputs = nest.operands[nest.input_count :]
    if (
        not nest.ordered_loops
        or not _is_arithmetic(nest.body)
        or any(each.strides[loop] != 0 for each in outputs for loop in nest.ordered_loops)
    ):
        return Tile()
    model = _Model(nest, machine)
    tiles = (
        tile
        for tile in model.candidates(may_use_panel)
        if may_leave_rest or not tile.lanes or nest.extents[tile.lanes[0]] % tile.lanes[1] == 0
    )
    return min(tiles, key=model.cycles)


def _is_arithmetic(body: Body) -> bool:
    names = (step.name for step in body.steps)
    return all(str(type_) in _LANE_TYPES for type_ in body.types) and all(
        name.startswith("arith.") or name in _COSTS for name in names
    )


def panel_loops(nest: Nest, operand: Operand) -> list[int]:
    return [loop for loop in nest.ordered_loops if operand.strides[loop] != 0]


class _Model:
    """Rough cycles: enough to tell a good tile from a bad one."""

    def __init__(self, nest: Nest, machine: Machine) -> None:
        self._nest, self._machine, body = nest, machine, nest.body
        self._extents = [known(extent) or _NOMINAL_EXTENT for extent in nest.extents]
        self._lanes = machine.vector_bytes // max(max(each.width // 8, 1) for each in body.types)
        self._is_float = any(isinstance(body.types[each], ir.FloatType) for each in body.yielded)
        self._steps = prod(self._extents[loop] for loop in nest.ordered_loops)
        # The loops along which each value of the body varies.
        self._varying = [frozenset[int]()] * len(body.types)
        for number, operand in enumerate(nest.operands):
            self._varying[number] = frozenset(n for n in nest.loops if operand.strides[n] != 0)
        for step in body.steps:
            for result in step.results:
                self._varying[result] = frozenset().union(
                    *(self._varying[n] for n in step.operands)
                )

    def candidates(self, may_use_panel: bool) -> Iterator[Tile]:
        for tile in (Tile(), *self._vector_tiles(may_use_panel)):
            fixed = self._varying[tile.panel] if tile.panel is not None else ()
            loops = [
                loop
                for loop in self._nest.parallel_loops
                if loop not in fixed and (tile.lanes is None or loop != tile.lanes[0])
            ]
            for count in range(3):
                for chosen in combinations(loops, count):
                    choices = (range(2, min(self._extents[n], _MOST_UNROLLING) + 1) for n in chosen)
                    for factors in (f for f in product(*choices) if prod(f) <= _MOST_UNROLLING):
                        unrolled = tile._replace(unrolled=tuple(zip(chosen, factors, strict=True)))
                        if not count or self._registers(unrolled) <= self._machine.registers:
                            yield unrolled

    def _vector_tiles(self, may_use_panel: bool) -> Iterator[Tile]:
        nest, lanes = self._nest, self._lanes
        for loop in nest.parallel_loops if lanes > 1 else ():
            apart = [
                n for n in range(nest.input_count) if nest.operands[n].strides[loop] not in (0, 1)
            ]
            packed = tuple(n for n in apart if self._can_pack(nest.operands[n]))
            widths = {
                lanes // 2,
                *range(lanes, _MOST_VECTORS * lanes + 1, lanes),
                self._extents[loop],
            }
            for width in sorted(widths):
                if 1 < width <= min(self._extents[loop], _MOST_VECTORS * lanes):
                    yield Tile((loop, width), (), packed)
                    for number in apart if may_use_panel else ():
                        if number not in packed and self._fits_a_panel(
                            nest.operands[number], width
                        ):
                            yield Tile((loop, width), (), packed, number)

    def _can_pack(self, operand: Operand) -> bool:
        """Not if the packed constant would be larger."""
        loops = [loop for loop in self._nest.loops if operand.strides[loop] != 0]
        sizes = [known(self._nest.extents[loop]) for loop in loops]
        strides = [known(operand.strides[loop]) for loop in loops]
        is_static = None not in sizes and None not in strides
        return bool(operand.constant) and is_static and not may_overlap_itself(sizes, strides)

    def _fits_a_panel(self, operand: Operand, width: int) -> bool:
        size = prod(self._nest.extents[loop] for loop in panel_loops(self._nest, operand))
        return isinstance(size, int) and size * width * operand.element_bytes <= _MOST_PANEL_BYTES

    def _copies(self, tile: Tile, value: int) -> int:
        """How many registers the tile needs for a value of the body."""
        copies = prod(size for loop, size in tile.unrolled if loop in self._varying[value])
        if tile.lanes and tile.lanes[0] in self._varying[value]:
            return copies * -(-tile.lanes[1] // self._lanes)
        return copies

    def _registers(self, tile: Tile) -> int:
        """The outputs stay, and all inputs but the largest, which passes through one register."""
        copies = [self._copies(tile, number) for number in range(len(self._nest.operands))]
        inputs = sorted(copies[: self._nest.input_count])
        return sum(copies) - sum(inputs[-1:]) + 2

    def _accesses(self, tile: Tile, number: int) -> float:
        """The instructions that load or store the tile's part of an operand."""
        varying, operand = self._varying[number], self._nest.operands[number]
        rows = prod(size for loop, size in tile.unrolled if loop in varying)
        if tile.lanes is None:
            return rows
        loop, width = tile.lanes
        if loop not in varying:
            return rows * (1 if operand.element_bytes >= 4 else 2)
        if operand.strides[loop] == 1 or number in (*tile.packed, tile.panel):
            pieces = (width % self._lanes).bit_count()
            return rows * (width // self._lanes + max(2 * pieces - 1, 0))
        return rows * width * 1.5

    def _work(self, tile: Tile, step: Step) -> int:
        varying = self._varying[step.results[0]]
        is_by_lane = step.name in _CALLS and tile.lanes and tile.lanes[0] in varying
        copies = self._copies(tile, step.results[0]) * (self._lanes if is_by_lane else 1)
        return copies * _COSTS.get(step.name, 1) if varying else 0

    def cycles(self, tile: Tile) -> float:
        nest = self._nest
        loads = sum(self._accesses(tile, number) for number in range(nest.input_count))
        work = sum(self._work(tile, step) for step in nest.body.steps)
        if self._machine.is_superscalar:
            step = max(loads / 2, work / 4, 3 if self._is_float else 1) + (loads + work + 2) / 16
        else:
            step = loads + work + 2
        if tile.lanes is None and self._is_summed_in_lanes:
            step /= self._lanes
        ends = sum(self._accesses(tile, n) for n in range(nest.input_count, len(nest.operands)))
        counts, sides = list(self._extents), dict(tile.sides)
        for loop, size in sides.items():
            counts[loop] = -(-counts[loop] // size)
        cycles = prod(counts[loop] for loop in nest.parallel_loops) * (
            self._steps * step + ends + 4
        )
        if tile.lanes and tile.panel is not None:
            cycles += prod(counts[loop] for loop in self._varying[tile.panel]) * tile.lanes[1] * 0.8
        # A rest takes more code, and so does a larger tile.
        rests = sum(nest.extents[loop] % size != 0 for loop, size in sides.items())
        return cycles * (1 + 0.04 * rests) + 200 * rests + 20 * min(work, 200)

    @property
    def _is_summed_in_lanes(self) -> bool:
        """LLVM may reorder a sum of integers, and does if its terms lie side by side."""
        inner = self._nest.ordered_loops[-1]
        return (
            not self._is_float
            and self._extents[inner] >= 2 * self._lanes > 0
            and all(each.strides[inner] in (0, 1) for each in self._nest.operands)
        )
