"""Layers that only move elements: slices, concats, transposes, broadcasts and reshapes."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from ..writer import Sizes, commas
from .elementwise import activation, combined
from .network import Network, Tensor, loops, operands, resized


def permuted(net: Network, x: Tensor, order: Sequence[int]) -> Tensor:
    start, at = net.empty(tuple(x.shape[axis] for axis in order), x.element), loops(x.rank)
    if net.chance(30):
        return net.structured([(x, at)], [(start, [at[n] for n in order])], x.rank, lambda e, _: e)
    sides = f"ins({operands([x])}) outs({operands([start])})"
    return start._replace(name=net.value(f"linalg.transpose {sides} permutation = {list(order)}"))


def transpose(net: Network, x: Tensor) -> Tensor:
    first = int(x.shape[0] is None or net.chance(50))
    return permuted(
        net, x, [*range(first), *net.module.random.sample(range(first, x.rank), x.rank - first)]
    )


def broadcast(net: Network, x: Tensor) -> Tensor | None:
    if x.rank > 3:
        return None
    axis = 1 + net.below(x.rank)
    start = net.empty((*x.shape[:axis], net.one_of([1, 2, 3, 5]), *x.shape[axis:]), x.element)
    sides = f"ins({operands([x])}) outs({operands([start])})"
    return start._replace(name=net.value(f"linalg.broadcast {sides} dimensions = [{axis}]"))


def _window(net: Network, offsets: Sequence[int], sizes: Sizes, strides: Sequence[int]) -> str:
    return f"{list(offsets)} [{commas([net.size(size) for size in sizes])}] {list(strides)}"


def along(x: Tensor, axis: int, number: int, elsewhere: int) -> list[int]:
    return [number if each == axis else elsewhere for each in range(x.rank)]


def cut(net: Network, x: Tensor, axis: int, offset: int, size: int, stride: int = 1) -> Tensor:
    sizes = resized(x.shape, axis, size)
    window = _window(net, along(x, axis, offset, 0), sizes, along(x, axis, stride, 1))
    return net.tensor(f"tensor.extract_slice {x.name}{window} : {x.type} to", sizes, x.element)


def slice_(net: Network, x: Tensor) -> Tensor | None:
    if not x.static_axes:
        return None
    axis = net.one_of(x.static_axes)
    offset, stride = net.below(x.extent(axis)), net.one_of([1, 1, 1, 2])
    if x.rank > 1 and net.chance(35):
        window = _window(net, along(x, axis, offset, 0), resized(x.shape, axis, 1), [1] * x.rank)
        text = f"tensor.extract_slice {x.name}{window} : {x.type} to"
        return net.tensor(text, x.shape[:axis] + x.shape[axis + 1 :], x.element)
    most = (x.extent(axis) - offset - 1) // stride + 1
    return cut(net, x, axis, offset, net.one_of([most, 1 + net.below(most)]), stride)


def gate(net: Network, x: Tensor) -> Tensor | None:
    """Combines two parts of one tensor, which may overlap."""
    axes = [axis for axis in x.static_axes if x.extent(axis) > 1]
    if not axes:
        return None
    axis = net.one_of(axes)
    whole = x.extent(axis)
    size = net.one_of([whole // 2, whole - 1, 1 + net.below(whole - 1)])
    first, last = cut(net, x, axis, 0, size), cut(net, x, axis, whole - size, size)
    return combined(net, first, activation(net, last) if net.chance(50) else last, "sub")


def concat(net: Network, x: Tensor) -> Tensor | None:
    if not x.static_axes:
        return None
    axis = net.one_of(x.static_axes)
    fitting = [
        each
        for each in net.activations
        if (each.element, each.rank) == (x.element, x.rank)
        and each.shape[axis]
        and resized(each.shape, axis, x.shape[axis]) == x.shape
    ]
    parts = [x]
    for _ in range(net.one_of([1, 1, 2])):
        part = net.one_of(fitting) if fitting and net.chance(65) else activation(net, x)
        parts.insert(net.below(len(parts) + 1), part)
    return joined(net, parts, axis)


def joined(net: Network, parts: Sequence[Tensor], axis: int) -> Tensor:
    x = parts[0]
    names, types = commas([each.name for each in parts]), commas([each.type for each in parts])
    shape = resized(x.shape, axis, sum(each.extent(axis) for each in parts))
    return net.tensor(f"tensor.concat dim({axis}) {names} : ({types}) ->", shape, x.element)


def inserted(
    net: Network, x: Tensor, into: Tensor, offsets: Sequence[int], strides: Sequence[int]
) -> Tensor:
    window = _window(net, offsets, x.shape, strides)
    text = f"tensor.insert_slice {x.name} into {into.name}{window} : {x.type} into"
    return net.tensor(text, *into[1:])


def spread(net: Network, x: Tensor) -> Tensor:
    """Puts zeros between the elements, as before a transposed convolution."""
    axes = {net.one_of(x.static_axes) for _ in range(2) if x.static_axes}
    strides = [net.one_of([1, 2, 2]) if axis in axes else 1 for axis in range(x.rank)]
    offsets = [net.below(3) if axis in axes else 0 for axis in range(x.rank)]
    shape = tuple(
        size and (size - 1) * stride + 1 + 2 * offset
        for size, stride, offset in zip(x.shape, strides, offsets, strict=True)
    )
    return inserted(net, x, net.filled(shape, x.element), offsets, strides)


def overwrite(net: Network, x: Tensor) -> Tensor | None:
    """Replaces one part of a tensor by what is computed from another."""
    if not x.static_axes:
        return None
    axis = net.one_of(x.static_axes)
    size = 1 + net.below(x.extent(axis))
    source, target = (net.below(x.extent(axis) - size + 1) for _ in range(2))
    part = activation(net, cut(net, x, axis, source, size))
    return inserted(net, part, x, along(x, axis, target, 0), [1] * x.rank)


def _groups(rank: int, first: int, count: int) -> list[list[int]]:
    before, after = range(first), range(first + count, rank)
    return [*([n] for n in before), list(range(first, first + count)), *([n] for n in after)]


def merged(net: Network, x: Tensor, first: int, count: int) -> Tensor:
    size = prod(x.extent(axis) for axis in range(first, first + count))
    text = f"tensor.collapse_shape {x.name} {_groups(x.rank, first, count)} : {x.type} into"
    return net.tensor(text, (*x.shape[:first], size, *x.shape[first + count :]), x.element)


def merge_axes(net: Network, x: Tensor) -> Tensor | None:
    runs = [
        (first, count)
        for count in (2, 3)
        for first in range(x.rank - count + 1)
        if None not in x.shape[first : first + count] and count < x.rank
    ]
    return merged(net, x, *net.one_of(runs)) if runs else None


def split_axis(net: Network, x: Tensor) -> Tensor | None:
    if not x.static_axes or x.rank > 4:
        return None
    axis = net.one_of(x.static_axes)
    size = x.extent(axis)
    outer = net.one_of([each for each in range(1, size + 1) if size % each == 0])
    shape = (*x.shape[:axis], outer, size // outer, *x.shape[axis + 1 :])
    sizes = f"output_shape [{commas([net.size(each) for each in shape])}]"
    text = f"tensor.expand_shape {x.name} {_groups(len(shape), axis, 2)} {sizes} : {x.type} into"
    return net.tensor(text, shape, x.element)
