"""Parts of a tensor whose place or length only a run tells, and slices within control flow."""

from __future__ import annotations

from ..writer import commas
from . import layouts, windows
from .elementwise import activation
from .network import Network, Tensor, loops, operands, resized
from .sums import start_of_sum


def _source(net: Network, x: Tensor, axis: int) -> Tensor:
    """Something that could be computed in parts, most often with padding in front."""
    x = activation(net, x)
    low, high = (layouts.along(x, axis, net.one_of(n), 0) for n in ([0, 1, 3, 8, 8], [0, 0, 2]))
    x = windows.padded(net, x, low, high)
    is_cut = x.shape[axis] and net.chance(50)
    return layouts.cut(net, x, axis, 0, (x.extent(axis) + 1) // 2) if is_cut else x


def _slice(net: Network, x: Tensor, axis: int, offset: object, size: int | str) -> Tensor:
    offsets = [offset if n == axis else 0 for n in range(x.rank)]
    sizes = [size if n == axis else net.size(each) for n, each in enumerate(x.shape)]
    window = f"[{commas(offsets)}] [{commas(sizes)}] {[1] * x.rank}"
    shape = resized(x.shape, axis, size if isinstance(size, int) else None)
    return net.tensor(f"tensor.extract_slice {x.name}{window} : {x.type} to", shape, x.element)


def _below(net: Network, bound: int) -> str:
    return net.value(f"arith.remui {net.parameter('index')}, {net.constant(bound)} : index")


def _summed(net: Network, x: Tensor, axis: int) -> Tensor:
    at, start = loops(x.rank), start_of_sum(net, resized(x.shape, axis, 1), x.element)
    outputs = [(start, [*at[:axis], "0", *at[axis + 1 :]])]
    return net.structured([(x, at)], outputs, x.rank, lambda *e: net.binary("add", *e, x.element))


def prefix(net: Network, x: Tensor) -> Tensor | None:
    if not x.static_axes:
        return None
    axis = net.one_of(x.static_axes)
    x = _source(net, x, axis)
    size = net.value(f"arith.addi {_below(net, x.extent(axis))}, {net.constant(1)} : index")
    return _summed(net, _slice(net, x, axis, 0, size), axis)


def any_row(net: Network, x: Tensor) -> Tensor | None:
    if not x.static_axes:
        return None
    axis = net.one_of(x.static_axes)
    x = _source(net, x, axis)
    return _summed(net, _slice(net, x, axis, _below(net, x.extent(axis)), 1), axis)


def along_the_batch(net: Network, x: Tensor) -> Tensor | None:
    """The batch is a sequence here, which is shifted or read through a causal window."""
    if x.shape[0] is not None:
        return None
    low, at = net.one_of([1, 2, 8]), loops(x.rank)
    padded = windows.padded(net, activation(net, x), layouts.along(x, 0, low, 0), [0] * x.rank)
    if net.chance(50):
        return activation(net, _slice(net, padded, 0, net.one_of([0, 0, 1]), "%batch"))
    tap, weights = f"d{x.rank}", net.weights((net.one_of([1, 2, low + 1]),), x.element)

    def body(element: str, weight: str, total: str) -> str:
        return net.binary("add", total, net.binary("mul", element, weight, x.element), x.element)

    inputs = [(padded, [f"d0 + {tap}", *at[1:]]), (weights, [tap])]
    return net.structured(inputs, [(start_of_sum(net, *x[1:]), at)], x.rank + 1, body)


def row_in_a_branch(net: Network, x: Tensor) -> Tensor | None:
    if not x.static_axes:
        return None
    axis = net.one_of(x.static_axes)
    x = _source(net, x, axis)
    row = x._replace(shape=resized(x.shape, axis, 1))
    name = net.value(f"scf.if {net.parameter('i1')} -> ({row.type}) {{")
    for end in ("} else {", "}"):
        with net.region():
            part = layouts.cut(net, x, axis, net.below(x.extent(axis)), 1)
            net.line(f"scf.yield {operands([activation(net, part)])}")
        net.line(end)
    return row._replace(name=name)


def rows_in_a_loop(net: Network, x: Tensor) -> Tensor | None:
    """The loop and the sums that it reads may start from one fill."""
    if x.rank < 2 or None in x.shape:
        return None
    sums = _summed(net, x, x.rank - 1)
    first, start = layouts.cut(net, sums, 0, 0, (x.extent(0) + 1) // 2), net.filled(*sums[1:])
    carried, step = start._replace(name=net.name("%state")), net.name("%i")
    bounds = f"{net.constant(0)} to {net.constant(first.extent(0))} step {net.constant(1)}"
    state = f"iter_args({carried.name} = {start.name}) -> ({start.type})"
    name = net.value(f"scf.for {step} = {bounds} {state} {{")
    with net.region():
        row = _slice(net, first, 0, step, 1)
        offsets = [x.extent(0) - 1, *[0] * (x.rank - 1)] if net.chance(50) else [0] * x.rank
        updated = layouts.inserted(net, row, carried, offsets, [1] * x.rank)
        net.line(f"scf.yield {operands([updated])}")
    net.line("}")
    return start._replace(name=name)
