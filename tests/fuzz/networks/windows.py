"""Layers that slide a window: convolutions, pooling, and the padding before them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..writer import commas
from .elementwise import converted
from .network import Network, Tensor, resized
from .sums import accumulator, start_of_sum

_CHANNELS = (1, 2, 3, 4, 5, 8, 13)
# Each op with the layouts of its input and its filter.
_SLIDING = {
    "conv_1d_ncw_fcw": ("ncw", "fcw"),
    "conv_1d_nwc_wcf": ("nwc", "wcf"),
    "conv_2d_nchw_fchw": ("nchw", "fchw"),
    "conv_2d_nhwc_fhwc": ("nhwc", "fhwc"),
    "conv_2d_nhwc_hwcf": ("nhwc", "hwcf"),
    "depthwise_conv_1d_nwc_wc": ("nwc", "wc"),
    "depthwise_conv_2d_nchw_chw": ("nchw", "chw"),
    "depthwise_conv_2d_nhwc_hwc": ("nhwc", "hwc"),
    "pooling_nchw_max": ("nchw", "hw"),
    "pooling_nchw_sum": ("nchw", "hw"),
    "pooling_ncw_sum": ("ncw", "w"),
    "pooling_nhwc_max": ("nhwc", "hw"),
    "pooling_nhwc_sum": ("nhwc", "hw"),
    "pooling_nwc_max": ("nwc", "w"),
}
_QUANTIZED = ("conv_2d_nhwc_fhwc", "conv_2d_nhwc_hwcf", "depthwise_conv_2d_nhwc_hwc")


class Slide(NamedTuple):
    """How a window moves along one axis."""

    kernel: int
    stride: int
    dilation: int
    low: int
    high: int
    steps: int


def draw_slide(net: Network, size: int, keeps_size: bool) -> Slide:
    kernel, dilation = net.one_of([1, 2, 3, 3, 3, 5]), net.one_of([1, 1, 1, 2, 3])
    reach = (kernel - 1) * dilation
    if keeps_size:
        low = net.one_of([reach // 2, reach // 2, reach, 0])
        return Slide(kernel, 1, dilation, low, reach - low, size)
    stride = net.one_of([1, 1, 2, 2, 3])
    low, high = (net.one_of([0, 0, 1, 1, 2, reach + 2]) for _ in range(2))
    high = max(high, reach + 1 - size - low)
    return Slide(kernel, stride, dilation, low, high, (size + low + high - reach - 1) // stride + 1)


def padded(net: Network, x: Tensor, low: Sequence[int], high: Sequence[int]) -> Tensor:
    if not any((*low, *high)):
        return x
    shape = tuple(n and n + a + b for n, a, b in zip(x.shape, low, high, strict=True))
    scalar = net.zero(x.element) if net.chance(50) else net.some_scalar(x.element)
    indices = commas([f"{net.name('%i')}: index" for _ in shape])
    inside = ""
    if net.chance(10):
        scalar = net.name()
        inside = f"{scalar} = arith.constant {0.5 if x.is_float else 5} : {x.element} "
    region = f"{{ ^bb0({indices}): {inside}tensor.yield {scalar} : {x.element} }}"
    text = f"tensor.pad {x.name} low[{commas(low)}] high[{commas(high)}] {region} : {x.type} to"
    return net.tensor(text, shape, x.element)


def pad(net: Network, x: Tensor) -> Tensor:
    low, high = ([net.one_of([0, 0, 1, 4]) if n else 0 for n in x.shape] for _ in range(2))
    return padded(net, x, low, high)


def sliding(net: Network, x: Tensor) -> Tensor | None:
    ops = [op for op, (layout, _) in _SLIDING.items() if len(layout) == x.rank]
    if not ops or None in x.shape[1:]:
        return None
    op = net.one_of(ops + [each for each in ops if "conv" in each])
    layout, filter_layout = _SLIDING[op]
    keeps_size, channels = net.chance(55), layout.index("c")
    slides = {
        letter: draw_slide(net, x.extent(axis), keeps_size)
        for axis, letter in enumerate(layout)
        if letter in "hw"
    }
    sizes = {letter: slide.kernel for letter, slide in slides.items()} | {"c": x.extent(channels)}
    sizes["f"] = net.one_of(_CHANNELS) if "f" in filter_layout and net.chance(65) else sizes["c"]
    shape = tuple(slides[n].steps if n in slides else x.shape[a] for a, n in enumerate(layout))
    shape = resized(shape, channels, sizes["f"])
    low = [slides[letter].low if letter in slides else 0 for letter in layout]
    high = [slides[letter].high if letter in slides else 0 for letter in layout]
    source, kernel = padded(net, x, low, high), tuple(sizes[letter] for letter in filter_layout)
    strides = _vector([slide.stride for slide in slides.values()])
    dilations = _vector([slide.dilation for slide in slides.values()])
    attributes = f"{{strides = {strides}, dilations = {dilations}}}"
    if op.startswith("pooling"):
        inputs = [source, net.empty(kernel, x.element)]
        start = net.filled(shape, x.element, net.scalar_constant(_lowest(op, x), x.element))
        return net.named(f"{op} {attributes}", inputs, start)
    is_quantized = x.element == "i8" and op in _QUANTIZED
    zeros = [net.some_scalar("i32"), net.zero("i32")] if is_quantized else []
    inputs = [source, net.weights(kernel, x.element)]
    start = start_of_sum(net, shape, accumulator(x))
    total = net.named(f"{op}{'_q' * is_quantized} {attributes}", inputs, start, *zeros)
    return converted(net, total, x.element)


def _lowest(op: str, x: Tensor) -> object:
    number = -128 if op.endswith("max") else 0
    return float(number) if x.is_float else number


def _vector(numbers: Sequence[int]) -> str:
    return f"dense<[{commas(numbers)}]> : tensor<{len(numbers)}xi64>"
