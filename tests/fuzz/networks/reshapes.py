"""`tensor.reshape`, with the arithmetic on sizes that torch-mlir writes around it."""

from __future__ import annotations

from math import prod

from ..writer import Sizes, commas
from .elementwise import activation
from .network import Network, Tensor, loops


def _factors(net: Network, number: int, count: int) -> list[int]:
    found = []
    for _ in range(count - 1):
        found.append(net.one_of([n for n in range(1, number + 1) if number % n == 0]))
        number //= found[-1]
    return [*found, number]


def _batch_as_i64(net: Network) -> str:
    """Perhaps with the test for a size of -1."""
    size = net.value("arith.index_cast %batch : index to i64")
    if net.chance(50):
        return size
    is_inferred = net.value(f"arith.cmpi slt, {size}, {net.zero('i64')} : i64")
    return net.value(f"arith.select {is_inferred}, {net.scalar_constant(1, 'i64')}, {size} : i64")


def _reshaped(net: Network, x: Tensor, shape: Sizes, dynamic_size: str) -> Tensor:
    sizes = [dynamic_size if n is None else net.scalar_constant(n, "i64") for n in shape]
    type_ = f"tensor<{len(shape)}xi64>"
    given = net.value(f"tensor.from_elements {commas(sizes)} : {type_}")
    text = f"tensor.reshape {x.name}({given}) : ({x.type}, {type_}) ->"
    return net.tensor(text, shape, x.element)


def other_axes(net: Network, x: Tensor) -> Tensor | None:
    """A dynamic batch stays in front."""
    if None in x.shape[1:]:
        return None
    x, batch = activation(net, x), x.shape[:1] if x.shape[0] is None else ()
    sizes = _factors(net, prod(x.extent(axis) for axis in x.static_axes), 1 + net.below(3))
    return _reshaped(net, x, (*batch, *sizes), _batch_as_i64(net) if batch else "")


def there_and_back(net: Network, x: Tensor) -> Tensor | None:
    """In between, the dynamic size is a multiple of the batch, on any axis."""
    if x.shape[0] is not None or None in x.shape[1:]:
        return None
    factor, *sizes = _factors(net, prod(x.extent(n) for n in x.static_axes), 2 + net.below(2))
    axis, batch = net.one_of([0, 0, net.below(len(sizes) + 1)]), _batch_as_i64(net)
    count = net.value(f"arith.muli {batch}, {net.scalar_constant(factor, 'i64')} : i64")
    middle = _reshaped(net, activation(net, x), (*sizes[:axis], None, *sizes[axis:]), count)
    if net.chance(50):
        size = net.value(f"arith.index_cast {count} : i64 to index")
    else:
        size = net.value(f"tensor.dim {middle.name}, {net.constant(axis)} : {middle.type}")
    start, at = net.tensor(f"tensor.empty({size}) :", *middle[1:]), loops(middle.rank)

    def add_position(element: str, _: str) -> str:
        position = net.value(f"linalg.index {net.below(middle.rank)} : index")
        number = net.value(f"arith.index_cast {position} : index to i8")
        if x.element != "i8":
            cast = "sitofp" if x.is_float else "extsi"
            number = net.value(f"arith.{cast} {number} : i8 to {x.element}")
        return net.binary("add", element, number, x.element)

    made = net.structured([(middle, at)], [(start, at)], middle.rank, add_position)
    return _reshaped(net, made, x.shape, batch)
