"""Runs of views, which MLIR merges and folds while a schedule moves a tile through them."""

from __future__ import annotations

from ..writer import commas
from . import layouts
from .elementwise import activation, combined
from .network import Network, Tensor, operands, tensor_type, volume


def _spelled(net: Network, number: int) -> str:
    return net.constant(number) if net.chance(20) else str(number)


def _window(net: Network, x: Tensor, sizes: list[int | None]) -> str:
    """Of these sizes, at any place and stride that fit. Some offsets are known only in a run."""
    offsets, strides = [], []
    for whole, size in zip(x.shape, sizes, strict=True):
        stride, places = 1, 1
        if whole and size:
            stride = net.one_of([n for n in (1, 1, 1, 2, 3) if (size - 1) * n < whole])
            places = whole - (size - 1) * stride
        if net.chance(5):
            given = f"{net.parameter('index')}, {net.constant(places)}"
            offsets.append(net.value(f"arith.remui {given} : index"))
        else:
            offsets.append(_spelled(net, net.below(places)))
        strides.append(_spelled(net, stride) if stride > 1 else "1")
    return f"[{commas(offsets)}] [{commas([net.size(n) for n in sizes])}] [{commas(strides)}]"


def _some_sizes(net: Network, x: Tensor) -> list[int | None]:
    return [n and net.one_of([n, n, n, 1, (n + 1) // 2, 1 + net.below(n)]) for n in x.shape]


def _some_axes(net: Network, sizes: list[int | None]) -> tuple[int | None, ...]:
    """Without some of size 1."""
    return tuple(n for n in sizes if n != 1 or net.chance(50)) or (1,)


def _part(
    net: Network, x: Tensor, sizes: list[int | None], shape: tuple[int | None, ...]
) -> Tensor:
    text = f"tensor.extract_slice {x.name}{_window(net, x, sizes)} : {x.type} to"
    return net.tensor(text, shape, x.element)


def any_slice(net: Network, x: Tensor) -> Tensor:
    sizes = _some_sizes(net, x)
    return _part(net, x, sizes, _some_axes(net, sizes))


def two_slices(net: Network, x: Tensor) -> Tensor:
    sizes = _some_sizes(net, x)
    shape = _some_axes(net, sizes)
    return combined(net, _part(net, x, sizes, shape), _part(net, x, sizes, shape), "sub")


def moved_part(net: Network, x: Tensor) -> Tensor:
    sizes = _some_sizes(net, x)
    part = _part(net, x, sizes, _some_axes(net, sizes))
    part = activation(net, part) if net.chance(60) else part
    into = x if net.chance(50) else net.filled(x.shape, x.element, net.some_scalar(x.element))
    window = _window(net, x, sizes)
    text = f"tensor.insert_slice {part.name} into {into.name}{window} : {part.type} into"
    return net.tensor(text, x.shape, x.element)


def unchanged(net: Network, x: Tensor) -> Tensor:
    """An op that folds away."""
    if net.chance(33):
        return layouts.permuted(net, x, range(x.rank))
    if x.static_axes and net.chance(50):
        return layouts.joined(net, [x], net.one_of(x.static_axes))
    vague = tensor_type((None,) * x.rank, x.element)
    name = net.value(f"tensor.cast {x.name} : {x.type} to {vague}")
    return net.tensor(f"tensor.cast {name} : {vague} to", x.shape, x.element)


def dense_on_rows(net: Network, x: Tensor) -> Tensor | None:
    """Merges the batch with the next axis, and flattens the others, as exporters do."""
    if x.rank < 3 or None in x.shape[1:]:
        return None
    x, (batch, rows, *_) = activation(net, x), x.shape
    features, outputs = volume(x.shape[2:]), net.one_of([2, 5])
    merged = batch and batch * x.extent(1)
    groups = [[0, 1], list(range(2, x.rank))]
    text = f"tensor.collapse_shape {x.name} {groups} : {x.type} into"
    flat = net.tensor(text, (merged, features), x.element)
    asked = f"tensor.dim {flat.name}, {net.constant(0)} : {flat.type}"
    computed = f"affine.apply affine_map<()[n] -> (n * {rows})>()[%batch]"
    count = "" if batch else net.value(net.one_of([asked, computed]))
    empty = net.tensor(f"tensor.empty({count}) :", (merged, outputs), x.element)
    text = f"linalg.fill ins({net.zero(x.element)} : {x.element}) outs({operands([empty])}) ->"
    weights = net.weights((features, outputs), x.element)
    sums = net.named("matmul", [flat, weights], net.tensor(text, *empty[1:]))
    sizes = f"output_shape [{net.size(batch)}, {rows}, {outputs}]"
    text = f"tensor.expand_shape {sums.name} [[0, 1], [2]] {sizes} : {sums.type} into"
    tokens = net.tensor(text, (batch, rows, outputs), x.element)
    if net.chance(60):
        return tokens
    # A classifier takes one token of each sample.
    return activation(net, layouts.cut(net, activation(net, tokens), 1, net.below(x.extent(1)), 1))


def shifted_twins(net: Network, x: Tensor) -> Tensor | None:
    """Two tensors of one type, of which only the first is cut where a pattern expects it."""
    if not (x.rank == 2 and None not in x.shape and x.extent(0) > 2):
        return None
    rows, width, is_flattened = x.extent(0) - 1, x.extent(1), net.chance(50)

    def twin(source: Tensor, shift: int) -> Tensor:
        if not is_flattened:
            zeros = net.filled((3 * rows, width), x.element)
            return layouts.cut(
                net, layouts.inserted(net, source, zeros, [0, 0], [1, 1]), 0, shift, rows
            )
        part = layouts.cut(net, layouts.merged(net, source, 0, 2), 0, shift, rows * width)
        text = f"tensor.expand_shape {part.name} [[0, 1]] output_shape [{rows}, {width}]"
        return net.tensor(f"{text} : {part.type} into", (rows, width), x.element)

    shift = net.below(1 + (width if is_flattened else rows))
    return combined(net, twin(activation(net, x), 0), twin(x, shift), "sub")


_STEPS = {
    any_slice: 8,
    two_slices: 2,
    moved_part: 2,
    unchanged: 2,
    layouts.split_axis: 4,
    layouts.merge_axes: 3,
    layouts.transpose: 2,
    layouts.broadcast: 2,
}


def run_of_views(net: Network, x: Tensor) -> Tensor:
    for _ in range(2 + net.below(3)):
        x = net.weighted(_STEPS)(net, x) or x
    return x
