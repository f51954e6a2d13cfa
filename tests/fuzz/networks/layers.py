"""Stacks random layers into a network."""

from __future__ import annotations

from collections.abc import Callable

from ..writer import Sizes
from . import (
    blocks,
    elementwise,
    layouts,
    obstacles,
    reshapes,
    run_time_parts,
    sums,
    tosa,
    views,
    windows,
)
from .network import EXTENTS, MOST_ELEMENTS, Network, Tensor, volume

# It gives None, and writes nothing, if it does not suit its input.
Layer = Callable[[Network, Tensor], Tensor | None]

_USUAL: dict[Layer, int] = {
    windows.sliding: 24,
    windows.pad: 2,
    elementwise.activation: 5,
    elementwise.bias: 3,
    elementwise.residual: 9,
    elementwise.cast: 2,
    elementwise.positional: 3,
    elementwise.gather: 3,
    elementwise.broadcast_as_gather: 10,
    sums.dense: 5,
    sums.feed_forward: 3,
    sums.reduction: 2,
    sums.normalization: 3,
    sums.softmax: 2,
    sums.attention: 3,
    sums.training_step: 12,
    blocks.skip_connection: 2,
    blocks.long_skip: 3,
    blocks.classifier: 3,
    blocks.kept_row: 2,
    blocks.echo: 3,
    blocks.convolutions: 7,
    layouts.transpose: 4,
    layouts.broadcast: 2,
    layouts.slice_: 4,
    layouts.gate: 3,
    layouts.concat: 4,
    layouts.spread: 2,
    layouts.overwrite: 2,
    layouts.merge_axes: 4,
    layouts.split_axis: 4,
    views.run_of_views: 12,
    reshapes.other_axes: 5,
    reshapes.there_and_back: 12,
    run_time_parts.prefix: 2,
    run_time_parts.any_row: 1,
    run_time_parts.along_the_batch: 5,
    run_time_parts.row_in_a_branch: 1,
    run_time_parts.rows_in_a_loop: 1,
    views.dense_on_rows: 6,
    views.shifted_twins: 4,
}
_TOSA: dict[Layer, int] = {
    tosa.sliding: 60,
    tosa.pointwise: 15,
    tosa.centered: 8,
    tosa.reshape: 8,
    tosa.slice_: 8,
}
_OBSTACLES: dict[Layer, int] = {
    obstacles.call: 4,
    obstacles.branch: 4,
    obstacles.loop: 4,
    obstacles.store: 3,
    obstacles.write_out: 3,
    obstacles.print_: 2,
}
_SHRINKING: dict[Layer, int] = {sums.reduction: 2, layouts.slice_: 1}


def write_network(net: Network) -> Tensor:
    """Returns the input, which is the first argument."""
    source = net.argument(_input_shape(net), net.one_of(["f32", "f32", "i8"]))
    if None in source.shape:
        net.line(f"%batch = tensor.dim {source.name}, {net.constant(0)} : {source.type}")
    layers = _USUAL | (_TOSA if net.chance(20) else {}) | (_OBSTACLES if net.chance(20) else {})
    net.activations.append(source)
    unused: list[Tensor] = []
    for _ in range(3 + net.below(6)):
        x = net.activations[-1] if net.chance(85) else net.one_of(net.activations)
        made = _apply_one(net, x, layers if volume(x.shape) <= MOST_ELEMENTS // 2 else _SHRINKING)
        net.activations.append(made)
        unused = [*(each for each in unused if each != x), made]
    # A result takes no workspace, so a small one leaves more to schedule.
    for each in unused:
        if each is unused[-1] or net.chance(85):
            net.results.append(_apply_one(net, each, _SHRINKING) if net.chance(55) else each)
    if net.chance(15):
        net.results.append(net.one_of(net.activations))
    return source


def _apply_one(net: Network, x: Tensor, layers: dict[Layer, int]) -> Tensor:
    while (made := net.weighted(layers)(net, x)) is None:
        pass
    return made


def _input_shape(net: Network) -> Sizes:
    batch, rank = None if net.chance(20) else net.one_of([1, 1, 2, 3]), net.one_of([2, 3, 4, 4, 4])
    if rank == 2:
        return batch and net.one_of([7, 16, 23, 37]), net.one_of(EXTENTS[3:])
    while True:
        shape = (batch, *(net.one_of(EXTENTS) for _ in range(rank - 1)))
        if 60 <= volume(shape) <= MOST_ELEMENTS // 4:
            return shape
