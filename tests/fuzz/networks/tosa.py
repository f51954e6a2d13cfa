"""Layers in TOSA."""

from __future__ import annotations

from collections.abc import Sequence

from ..writer import Sizes, commas
from .network import Network, Tensor, resized
from .windows import draw_slide


def _op(
    net: Network, op: str, inputs: Sequence[Tensor], shape: Sizes, element: str, more: str = ""
) -> Tensor:
    names, types = commas([each.name for each in inputs]), commas([each.type for each in inputs])
    return net.tensor(f'"tosa.{op}"({names}) {{{more}}} : ({types}) ->', shape, element)


def _constant(net: Network, number: int, element: str) -> Tensor:
    literal = float(number) if element.startswith("f") else number
    values = f"values = dense<{literal}> : tensor<1x{element}>"
    return _op(net, "const", [], (1,), element, values)


def _array(name: str, numbers: Sequence[int]) -> str:
    return f"{name} = array<i64: {commas(numbers)}>"


def _rescaled(net: Network, x: Tensor) -> Tensor:
    factors = [_constant(net, 1234567891, "i32"), _constant(net, 37, "i8")]
    zeros = [_constant(net, 0, "i32"), _constant(net, -3, "i8")]
    flags = (
        "scale32 = true, rounding_mode = #tosa.rounding_mode<SINGLE_ROUND>, per_channel = false, "
        "input_unsigned = false, output_unsigned = false"
    )
    return _op(net, "rescale", [x, *factors, *zeros], x.shape, "i8", flags)


def sliding(net: Network, x: Tensor) -> Tensor | None:
    if x.rank != 4 or None in x.shape[1:] or x.element not in ("f32", "i8"):
        return None
    op = net.one_of(["conv2d", "conv2d", "depthwise_conv2d", "max_pool2d", "avg_pool2d"])
    is_pool, keeps_size = "pool" in op, net.chance(50)
    kernel, strides, dilations, padding, sizes = ([] for _ in range(5))
    for size in map(x.extent, (1, 2)):
        while True:
            slide = draw_slide(net, size, keeps_size)
            room = size + slide.low + slide.high - (slide.kernel - 1) * slide.dilation - 1
            suits_a_pool = slide.dilation == 1 and max(slide.low, slide.high) < slide.kernel
            if room % slide.stride == 0 and (suits_a_pool or not is_pool):
                break
        kernel.append(slide.kernel)
        strides.append(slide.stride)
        dilations.append(slide.dilation)
        sizes.append(slide.steps)
        padding += [slide.low, slide.high]
    channels, total = x.extent(3), "f32" if x.is_float else "i32"
    more = f"{_array('pad', padding)}, {_array('stride', strides)}"
    more += "" if op == "max_pool2d" else f", acc_type = {total}"
    zeros = [_constant(net, 0 if x.is_float else 5, x.element), _constant(net, 0, x.element)]
    if is_pool:
        inputs = [x] if op == "max_pool2d" else [x, *zeros]
        shape = (x.shape[0], *sizes, channels)
        return _op(net, op, inputs, shape, x.element, f"{more}, {_array('kernel', kernel)}")
    if op == "conv2d":
        outputs = net.one_of([2, 5, 8, channels])
        weights = net.argument((outputs, *kernel, channels), x.element)
    else:
        outputs = channels * net.one_of([1, 1, 2])
        weights = net.argument((*kernel, channels, outputs // channels), x.element)
    inputs = [x, weights, net.argument((outputs,), total), *zeros]
    more += f", {_array('dilation', dilations)}"
    sums = _op(net, op, inputs, (x.shape[0], *sizes, outputs), total, more)
    return sums if x.is_float else _rescaled(net, sums)


def pointwise(net: Network, x: Tensor) -> Tensor | None:
    if x.element != "f32":
        return None
    op = net.one_of(["sigmoid", "tanh", "add", "sub", "maximum"])
    others = [] if op in ("sigmoid", "tanh") else [net.one_of(net.alike(*x[1:]) or [x])]
    return _op(net, op, [x, *others], *x[1:])


def centered(net: Network, x: Tensor) -> Tensor | None:
    if x.element != "f32":
        return None
    axis, op = net.below(x.rank), net.one_of(["reduce_sum", "reduce_max"])
    total = _op(net, op, [x], resized(x.shape, axis, 1), "f32", f"axis = {axis} : i32")
    return _op(net, "sub", [x, _op(net, "tanh", [total], *total[1:])], *x[1:])


def _with_shapes(net: Network, op: str, x: Tensor, shape: Sizes, *operands: Sizes) -> Tensor:
    """In a constant shape, the batch is -1."""
    names, types = [x.name], [x.type]
    for sizes in operands:
        numbers = commas([-1 if size is None else size for size in sizes])
        values = f"values = dense<[{numbers}]> : tensor<{len(sizes)}xindex>"
        types.append(f"!tosa.shape<{len(sizes)}>")
        names.append(net.value(f"tosa.const_shape {{{values}}} : () -> {types[-1]}"))
    return net.tensor(f"tosa.{op} {commas(names)} : ({commas(types)}) ->", shape, x.element)


def reshape(net: Network, x: Tensor) -> Tensor | None:
    if x.rank < 3 or None in x.shape[1:]:
        return None
    shape = net.one_of(
        [(*x.shape[:-2], x.extent(-2) * x.extent(-1)), (*x.shape[:-2], x.shape[-1], x.shape[-2])]
    )
    return _with_shapes(net, "reshape", x, shape, shape)


def slice_(net: Network, x: Tensor) -> Tensor | None:
    if not x.static_axes:
        return None
    axis = net.one_of(x.static_axes)
    offset = net.below(x.extent(axis))
    shape = resized(x.shape, axis, x.extent(axis) - offset)
    return _with_shapes(net, "slice", x, shape, resized((0,) * x.rank, axis, offset), shape)
