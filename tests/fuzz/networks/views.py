"""Runs of views, which MLIR merges and folds while a schedule moves a tile through them."""

from __future__ import annotations

from ..writer import commas
from . import layouts
from .elementwise import activation, combined
from .network import Network, Tensor, tensor_type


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
