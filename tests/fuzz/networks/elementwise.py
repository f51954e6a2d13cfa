"""Layers that keep the shape: activations, residuals, casts, positions and gathers."""

from __future__ import annotations

from ..writer import commas
from .network import Network, Tensor, loops, resized


def activation(net: Network, x: Tensor) -> Tensor:
    def body(element: str) -> str:
        if x.is_float and net.chance(40):
            return net.value(f"math.tanh {element} : {x.element}")
        scaled = net.binary("mul", element, net.some_scalar(x.element), x.element)
        return net.binary(net.one_of(["max", "add"]), element, scaled, x.element)

    if net.chance(10):
        return net.tensor(f"arith.add{'if'[x.is_float]} {x.name}, {x.name} :", *x[1:])
    return net.mapped([x], body)


def combined(net: Network, x: Tensor, other: Tensor, kind: str = "add") -> Tensor:
    return net.mapped([x, other], lambda a, b: net.binary(kind, a, b, x.element))


def bias(net: Network, x: Tensor) -> Tensor:
    shape = tuple(size if size and net.chance(50) else 1 for size in x.shape)
    return combined(net, x, net.weights(shape[net.below(x.rank) :], x.element))


def residual(net: Network, x: Tensor) -> Tensor:
    others = [each for each in net.alike(*x[1:]) if each != x]
    other, at = net.one_of(others) if others else activation(net, x), loops(x.rank)
    if net.chance(15):
        return net.named("add", [x, other], net.empty(*x[1:]))
    if net.chance(20):
        return net.structured(
            [(other, at)], [(x, at)], x.rank, lambda a, b: net.binary("sub", a, b, x.element)
        )
    return combined(net, x, other, net.one_of(["add", "add", "sub", "max"]))


def converted(net: Network, x: Tensor, element: str) -> Tensor:
    def body(value: str) -> str:
        if x.is_float and element.startswith("f"):
            op = "extf" if int(element[1:]) > int(x.element[1:]) else "truncf"
        elif x.is_float:
            value = net.value(f"math.tanh {value} : {x.element}")
            value = net.binary("mul", value, net.scalar_constant(120.0, x.element), x.element)
            op = "fptosi"
        elif element.startswith("f"):
            value = net.value(f"arith.sitofp {value} : {x.element} to {element}")
            return net.binary("mul", value, net.scalar_constant(0.013, element), element)
        elif element == "i8":
            # Wrapping keeps more of the sum visible than clamping would.
            high = net.value(f"arith.shrsi {value}, {net.scalar_constant(5, 'i32')} : i32")
            value, op = net.binary("add", value, high, "i32"), "trunci"
        else:
            op = "extsi"
        return net.value(f"arith.{op} {value} : {x.element} to {element}")

    return x if x.element == element else net.mapped([x], body, element)


def cast(net: Network, x: Tensor) -> Tensor:
    return converted(net, x, net.one_of(["i8", "i8", "f64"]) if x.element == "f32" else "f32")


def position(net: Network, loop: int, element: str) -> str:
    index = net.value(f"linalg.index {loop} : index")
    if not element.startswith("f"):
        return net.value(f"arith.index_cast {index} : index to {element}")
    number = net.value(f"arith.index_cast {index} : index to i32")
    number = net.value(f"arith.sitofp {number} : i32 to {element}")
    return net.binary("mul", number, net.scalar_constant(0.037, element), element)


def positional(net: Network, x: Tensor) -> Tensor:
    axis, at = net.below(x.rank), loops(x.rank)
    if net.chance(50):
        return net.mapped(
            [x], lambda e: net.binary("add", e, position(net, axis, x.element), x.element)
        )
    start = net.empty(*x[1:])
    iota = net.structured([], [(start, at)], x.rank, lambda _: position(net, axis, x.element))
    return combined(net, x, iota)


def gather(net: Network, x: Tensor) -> Tensor | None:
    """Reads along one axis in another order: by a table, or by a rule that also upsamples."""
    if not x.static_axes:
        return None
    axis, at = net.one_of(x.static_axes), loops(x.rank)
    size = net.constant(x.extent(axis))
    shape = resized(x.shape, axis, x.extent(axis) * net.one_of([1, 1, 2]))
    table = [(net.argument((shape[axis],), "i32"), [at[axis]])] if net.chance(40) else []
    direct = [(x, at)] if shape == x.shape and net.chance(40) else []

    def body(*elements: str) -> str:
        indices = [net.value(f"linalg.index {loop} : index") for loop in range(x.rank)]
        if table:
            wanted = net.value(f"arith.index_castui {elements[0]} : i32 to index")
        else:
            factor = net.constant(net.one_of([1, 3, x.extent(axis) - 1]))
            wanted = net.value(f"arith.muli {indices[axis]}, {factor} : index")
        indices[axis] = net.value(f"arith.remui {wanted}, {size} : index")
        if net.chance(30):
            holds = net.value(f"arith.cmpi ult, {indices[axis]}, {size} : index")
            net.line(f'cf.assert {holds}, "index out of range"')
        found = net.value(f"tensor.extract {x.name}[{commas(indices)}] : {x.type}")
        return net.binary("sub", found, elements[-2], x.element) if direct else found

    return net.structured([*table, *direct], [(net.empty(shape, x.element), at)], x.rank, body)


def broadcast_as_gather(net: Network, x: Tensor) -> Tensor | None:
    """torch-mlir's broadcast of a batch. It is idle, or misses that narrowly."""
    if x.shape[0] is not None and net.chance(80):
        return None
    is_first_sample = net.chance(25)

    def body(_: str) -> str:
        indices = [net.value(f"linalg.index {loop} : index") for loop in range(x.rank)]
        predicate, zero = "sge" if is_first_sample else "eq", net.constant(0)
        if x.shape[0] is None:
            is_one = net.value(f"arith.cmpi {predicate}, %batch, {net.constant(1)} : index")
            indices[0] = net.value(f"arith.select {is_one}, {zero}, {indices[0]} : index")
        else:
            indices[0] = zero
        return net.value(f"tensor.extract {x.name}[{commas(indices)}] : {x.type}")

    return net.structured([], [(net.empty(*x[1:]), loops(x.rank))], x.rank, body)
