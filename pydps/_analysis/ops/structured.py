"""What a structured linalg op on buffers does, as its indexing maps and its body tell."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from mlir import ir

from pydps._analysis.ops.effects import EFFECTS, OVERWRITE, READ, WRITE, is_harmless, only_computes
from pydps._graphs import post_order
from pydps._mlir.indexing import indexing_maps
from pydps._mlir.ops import is_buffer, is_used, nested_ops, ops_in, shape_of, terminator_of, uses_of

# The loop behind each axis of an operand; None where that is not one plain loop.
Axes = tuple[int | None, ...]


class Structure(NamedTuple):
    """What a structured op does with each operand."""

    effects: tuple[int, ...]
    # The loops along an operand's longer axes, if it meets each element in just one iteration.
    indices: tuple[tuple[int | None, ...] | None, ...]
    input_count: int
    # The ops in its body that touch memory; None if one of them is unknown.
    inner_ops: list[ir.Operation] | None
    # If it only moves its one input: the input's axis behind each axis of the output.
    moved_axes: Axes | None


def structure_of(op: ir.Operation, known_axes: dict[ir.Attribute, _Maps]) -> Structure | None:
    maps = indexing_maps(op)
    if maps is None:
        return None
    if maps not in known_axes:
        known_axes[maps] = _Maps.of(maps)
    loops, axes = known_axes[maps]
    shapes = tuple(tuple(shape_of(value.type)) for value in op.operands)
    indices = _indices(loops, axes, shapes)
    block = op.regions[0].blocks[0]
    body = ops_in(block)
    arguments, yielded = list(block.arguments), list(body[-1].operands)
    input_count = len(shapes) - len(yielded)
    effects = [READ] * input_count
    for number in range(input_count, len(shapes)):
        is_read = number < len(arguments) and is_used(arguments[number])
        effects.append((WRITE if indices[number] is None else OVERWRITE) | (READ if is_read else 0))
    moved_axes = None
    if len(body) == 1 and effects == [READ, OVERWRITE] and yielded == arguments[:1]:
        moved_axes = _moved_axes(axes, shapes)
    return Structure(tuple(effects), indices, input_count, accesses_among(body), moved_axes)


class _Maps(NamedTuple):
    loops: int
    axes: tuple[Axes, ...]

    @staticmethod
    def of(attribute: ir.Attribute) -> _Maps:
        maps = [entry.value for entry in attribute]
        axes = [
            tuple(r.position if isinstance(r, ir.AffineDimExpr) else None for r in map_.results)
            for map_ in maps
        ]
        return _Maps(maps[0].n_dims if maps else 0, tuple(axes))


KnownMaps = dict[ir.Attribute, _Maps]
_Shapes = tuple[tuple[int, ...], ...]


@lru_cache(maxsize=4096)
def _indices(loops: int, axes: tuple[Axes, ...], shapes: _Shapes) -> tuple[Axes | None, ...]:
    pairs = [list(zip(*operand, strict=False)) for operand in zip(axes, shapes, strict=False)]
    long_loops = set(range(loops)) - {loop for of in pairs for loop, size in of if size == 1}
    indices = [tuple(loop for loop, size in operand if size != 1) for operand in pairs]
    return tuple(
        index if len(index) == len(long_loops) and set(index) == long_loops else None
        for index in indices
    )


def _moved_axes(axes: tuple[Axes, ...], shapes: _Shapes) -> Axes | None:
    (source, target), (source_shape, _) = axes, shapes
    long = [loop for loop, size in zip(source, source_shape, strict=False) if size != 1]
    if None in long or len(set(long)) < len(long) or not set(long) <= set(target):
        return None
    return tuple(
        source.index(loop) if loop is not None and loop in source else None for loop in target
    )


def can_drop_output(op: ir.Operation, number: int) -> bool:
    """Whether a generic would do the same to its other outputs without this one."""
    if op.name != "linalg.generic":
        return False
    block, (inputs, outputs) = op.regions[0].blocks[0], op.attributes["operandSegmentSizes"]
    if outputs < 2 or number < inputs:
        return False
    maps = _Maps.of(op.attributes["indexing_maps"])
    sized = {loop for n, axes in enumerate(maps.axes) if n != number for loop in axes}

    def computed_from(value: ir.Value) -> list[ir.Value]:
        return [result for user, _ in uses_of(value) for result in user.results]

    end = terminator_of(block)
    uses = (
        use
        for value in post_order([block.arguments[number]], computed_from)
        for use in uses_of(value)
    )
    return sized >= set(range(maps.loops)) and all(
        position == number - inputs if user == end else _is_plain_step(user, block)
        for user, position in uses
    )


def _is_plain_step(op: ir.Operation, block: ir.Block) -> bool:
    return bool(op.block == block and len(op.results) and only_computes(op))


def accesses_among(body: Sequence[ir.Operation]) -> list[ir.Operation] | None:
    """The loads and stores in an op's body; None if there is more to it than those and math."""
    found = []
    for outer in body:
        if is_harmless(outer):
            continue
        for op in nested_ops(outer):
            if any(is_buffer(result.type) for result in op.results):
                return None
            if op.name in EFFECTS:
                found.append(op)
            elif not (is_harmless(op) or op.name in ("scf.if", "scf.for")):
                return None
    return found
