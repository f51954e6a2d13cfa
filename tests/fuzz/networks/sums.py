"""Layers that reduce: matmuls, normalization, softmax, attention and a training step."""

from __future__ import annotations

from ..writer import Sizes
from .elementwise import activation, combined, converted, position
from .layouts import permuted
from .network import EXTENTS, Network, Tensor, loops, resized


def accumulator(x: Tensor) -> str:
    return "i32" if x.element == "i8" else x.element


def start_of_sum(net: Network, shape: Sizes, element: str) -> Tensor:
    """Zeros, a broadcast bias, or a tensor that was computed before."""
    if (computed := net.alike(shape, element)) and net.chance(30):
        return net.one_of(computed)
    if shape and shape[-1] and net.chance(25):
        at, bias = loops(len(shape)), net.weights(shape[-1:], element)
        start = net.empty(shape, element)
        return net.structured([(bias, at[-1:])], [(start, at)], len(shape), lambda e, _: e)
    return net.filled(shape, element)


def product(net: Network, left: Tensor, right: Tensor) -> Tensor:
    """As `left @ right` in NumPy."""
    element = accumulator(left)
    start = start_of_sum(net, (*left.shape[:-1], right.shape[-1]), element)
    if left.rank == right.rank in (2, 3):
        op = "matmul" if left.rank == 2 else "batch_matmul"
        if left.element == "i8" and net.chance(50):
            zeros = net.some_scalar("i32"), net.zero("i32")
            return converted(net, net.named(f"quantized_{op}", [left, right], start, *zeros), "i8")
        return converted(net, net.named(op, [left, right], start), left.element)

    def body(a: str, b: str, total: str) -> str:
        if element != left.element:
            a, b = (net.value(f"arith.extsi {each} : i8 to i32") for each in (a, b))
        return net.binary("add", total, net.binary("mul", a, b, element), element)

    *rows, column, inner = loops(left.rank + 1)
    inputs = [(left, [*rows, inner]), (right, [*rows[: right.rank - 2], inner, column])]
    total = net.structured(inputs, [(start, [*rows, column])], left.rank + 1, body)
    return converted(net, total, left.element)


def dense(net: Network, x: Tensor, width: int | None = None) -> Tensor | None:
    if x.shape[-1] is None:
        return None
    width = width or net.one_of([*EXTENTS, 23, 31, *[x.extent(-1)] * 4])
    return product(net, x, net.weights((x.shape[-1], width), x.element))


def feed_forward(net: Network, x: Tensor) -> Tensor | None:
    wide = dense(net, x, net.one_of([13, 16, 29, 37]))
    narrow = wide and dense(net, activation(net, wide), x.shape[-1])
    return narrow and (combined(net, narrow, x) if net.chance(60) else narrow)


def reduced(net: Network, x: Tensor, axes: list[int], kind: str, keeps_axes: bool) -> Tensor:
    at = loops(x.rank)
    kept = [axis for axis in range(x.rank) if keeps_axes or axis not in axes]
    shape = tuple(1 if axis in axes else x.shape[axis] for axis in kept)
    indices = ["0" if axis in axes else at[axis] for axis in kept]
    lowest = net.scalar_constant(-128.0 if x.is_float else -128, x.element)
    if kind == "add":
        start = start_of_sum(net, shape, x.element)
    else:
        start = net.filled(shape, x.element, lowest)
    if kind == "add" or net.chance(50):
        return net.structured(
            [(x, at)], [(start, indices)], x.rank, lambda a, b: net.binary(kind, a, b, x.element)
        )

    def with_argmax(element: str, most: str, where: str) -> str:
        comparison = "cmpf ogt" if x.is_float else "cmpi sgt"
        is_more = net.value(f"arith.{comparison}, {element}, {most} : {x.element}")
        where = net.value(f"arith.select {is_more}, {position(net, axes[0], 'i64')}, {where} : i64")
        return f"{net.binary('max', element, most, x.element)}, {where}"

    outputs = [(start, indices), (net.filled(shape, "i64"), indices)]
    return net.structured([(x, at)], outputs, x.rank, with_argmax)


def _some_axes(net: Network, x: Tensor) -> list[int]:
    return sorted({net.below(x.rank) for _ in range(net.one_of([1, 1, 2, 3]))})


def reduction(net: Network, x: Tensor) -> Tensor:
    axes = _some_axes(net, x)
    keeps_axes = len(axes) == x.rank or net.chance(50)
    return reduced(net, x, axes, net.one_of(["add", "add", "max"]), keeps_axes)


def normalization(net: Network, x: Tensor) -> Tensor:
    total = reduced(net, x, _some_axes(net, x), "add", keeps_axes=True)
    scale = net.scalar_constant(0.021 if x.is_float else 3, x.element)
    mean = net.mapped([total], lambda e: net.binary("mul", e, scale, x.element))
    return combined(net, x, mean, "sub")


def softmax(net: Network, x: Tensor) -> Tensor | None:
    if not x.is_float:
        return None
    axis = x.rank - 1 if net.chance(75) else net.below(x.rank)
    shifted = combined(net, x, reduced(net, x, [axis], "max", keeps_axes=True), "sub")
    powers = net.mapped([shifted], lambda e: net.value(f"math.exp {e} : {x.element}"))
    at, one = loops(x.rank), net.scalar_constant(1.0e-3, x.element)
    # Starting above zero keeps the quotient finite if every power underflows.
    start = net.filled(resized(x.shape, axis, 1), x.element, one)
    total = net.structured(
        [(powers, at)],
        [(start, [*at[:axis], "0", *at[axis + 1 :]])],
        x.rank,
        lambda a, b: net.binary("add", a, b, x.element),
    )
    return combined(net, powers, total, "div")


def attention(net: Network, x: Tensor) -> Tensor | None:
    if x.rank < 2 or None in x.shape[-2:] or x.extent(-2) > 24:
        return None
    width = net.one_of([2, 3, 5])
    queries, keys, values = (dense(net, x, width) if net.chance(80) else None for _ in range(3))
    queries, keys = (queries, keys) if queries and keys else (x, x)
    order = [*range(x.rank - 2), x.rank - 1, x.rank - 2]
    scores = product(net, queries, permuted(net, keys, order))
    return product(net, softmax(net, scores) or scores, values or x)


def training_step(net: Network, x: Tensor) -> Tensor | None:
    """Returns new weights too. The old ones may be read before or after those are made."""
    if x.rank != 2 or x.shape[1] is None:
        return None
    weights = net.argument((x.shape[1], net.one_of([*EXTENTS, x.extent(1)])), x.element)
    number = len(net.parameters) - 1
    error = activation(net, product(net, x, weights))
    transposed = permuted(net, weights, [1, 0])
    passed_back = product(net, error, transposed) if net.chance(50) else None
    columns = permuted(net, x, [1, 0])
    if x.is_float and net.chance(25):
        updated = net.named("matmul", [columns, error], weights)
    else:
        updated = combined(net, weights, product(net, columns, error), "sub")
    net.updates.append((number, len(net.results)))
    net.results.append(updated)
    return passed_back or product(net, error, transposed)
