"""Layers that cannot be scheduled: calls, control flow and effects."""

from __future__ import annotations

from ..writer import commas
from .elementwise import activation, combined
from .network import Network, Tensor, operands
from .sums import feed_forward, normalization


def _inner_layers(net: Network, x: Tensor) -> Tensor:
    return (feed_forward(net, x) if net.chance(50) else None) or normalization(net, x)


def call(net: Network, x: Tensor) -> Tensor:
    name, add = net.name("@twice"), f"arith.add{'if'[x.is_float]}"
    net.module.symbols.append(
        f"func.func private {name}(%x: {x.type}) -> {x.type} {{\n"
        f"  %sum = {add} %x, %x : {x.type}\n  return %sum : {x.type}\n}}"
    )
    return net.tensor(f"func.call {name}({x.name}) : ({x.type}) ->", *x[1:])


def branch(net: Network, x: Tensor) -> Tensor:
    name = net.value(f"scf.if {net.parameter('i1')} -> ({x.type}) {{")
    with net.region():
        net.line(f"scf.yield {operands([_inner_layers(net, x)])}")
    net.line("} else {")
    with net.region():
        net.line(f"scf.yield {operands([activation(net, x) if net.chance(70) else x])}")
    net.line("}")
    return x._replace(name=name)


def loop(net: Network, x: Tensor) -> Tensor:
    carried = x._replace(name=net.name("%state"))
    bounds = f"{net.constant(0)} to {net.constant(net.one_of([2, 3]))} step {net.constant(1)}"
    state = f"iter_args({carried.name} = {x.name}) -> ({x.type})"
    name = net.value(f"scf.for {net.name('%i')} = {bounds} {state} {{")
    with net.region():
        step = _inner_layers(net, carried)
        net.line(f"scf.yield {operands([combined(net, step, x) if net.chance(40) else step])}")
    net.line("}")
    return x._replace(name=name)


def _one_element(net: Network, x: Tensor) -> str:
    indices = commas([net.constant(net.below(size or 1)) for size in x.shape])
    return net.value(f"tensor.extract {x.name}[{indices}] : {x.type}")


def store(net: Network, x: Tensor) -> Tensor:
    """A later op needs what the buffer held before."""
    type_ = f"memref<2x{x.element}>"
    place = f"{net.parameter(type_)}[{net.constant(1)}] : {type_}"
    old = net.value(f"memref.load {place}")
    net.line(f"memref.store {_one_element(net, x)}, {place}")
    return net.mapped([x], lambda element: net.binary("add", element, old, x.element))


def write_out(net: Network, x: Tensor) -> Tensor | None:
    if None in x.shape:
        return None
    type_ = x.type.replace("tensor", "memref")
    sides = f"{x.name} in writable {net.parameter(type_)} : ({x.type}, {type_})"
    net.line(f"bufferization.materialize_in_destination {sides} -> ()")
    return activation(net, x)


def print_(net: Network, x: Tensor) -> Tensor:
    net.line(f"vector.print {_one_element(net, x)} : {x.element}")
    return activation(net, x)
