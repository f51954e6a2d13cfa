"""The geometry of the page's plots: axes, outlines and boxes. It knows no HTML."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from pydps._packing import Item, live_bytes, lower_bound
from pydps._report.text import in_units
from pydps._report.values import Buffer, FunctionReport

_STEP_TICKS = 10
_ZOOMS = (1, 4, 16, 64)
# With more steps than this in view, a short life is too narrow to point at.
_STEPS_IN_VIEW = 120


@dataclass(frozen=True)
class Axis:
    """An axis from 0 to `end`, and the labels on it."""

    end: int
    ticks: dict[int, str]

    def percent(self, value: int) -> float:
        return round(100 * value / self.end, 4)


class Curve(NamedTuple):
    """Live bytes as an SVG path, in steps and bytes."""

    outline: str
    peak: int


@dataclass(frozen=True)
class LivePlot:
    """Live bytes before and after. Their steps do not correspond, so only one axis is shared."""

    bytes: Axis
    steps_before: Axis
    steps_unscheduled: Axis
    steps_after: Axis
    before: Curve
    unscheduled: Curve
    after: Curve
    in_workspace: Curve
    has_heap_after: bool


@dataclass(frozen=True)
class WorkspacePlot:
    offsets: Axis
    steps_by_zoom: dict[int, Axis]
    buffers: list[Buffer]


def live_plot(function: FunctionReport) -> LivePlot | None:
    if not function.buffers_before and not function.buffers_after:
        return None
    before, after = _curve(function.buffers_before), _curve(function.buffers_after)
    placed = _placed(function)
    unscheduled = _curve(function.buffers_unscheduled)
    highest = max(before.peak, unscheduled.peak, after.peak, function.after.workspace_bytes)
    return LivePlot(
        bytes=_byte_axis(highest, most_ticks=4),
        steps_before=_step_axis(function.buffers_before),
        steps_unscheduled=_step_axis(function.buffers_unscheduled),
        steps_after=_step_axis(function.buffers_after),
        before=before,
        unscheduled=unscheduled,
        after=after,
        in_workspace=_curve(placed),
        has_heap_after=len(placed) < len(function.buffers_after),
    )


def workspace_plot(function: FunctionReport) -> WorkspacePlot | None:
    placed = [buffer for buffer in _placed(function) if buffer.argument is None]
    if not placed:
        return None
    steps = {}
    for zoom in _ZOOMS:
        steps[zoom] = _step_axis(function.buffers_after, _STEP_TICKS * zoom)
        if steps[zoom].end <= _STEPS_IN_VIEW * zoom:
            break
    return WorkspacePlot(_byte_axis(function.after.workspace_bytes, most_ticks=7), steps, placed)


def _placed(function: FunctionReport) -> list[Buffer]:
    placed = (buffer for buffer in function.buffers_after if buffer.offset is not None)
    return sorted(placed, key=lambda buffer: (buffer.start, buffer.offset))


def _curve(buffers: Sequence[Buffer]) -> Curve:
    items = [Item(buffer.start, buffer.end, buffer.bytes) for buffer in buffers]
    steps = "".join(f"H{step}V{size}" for step, size in live_bytes(items))
    return Curve(f"M0 0{steps}", lower_bound(items))


def _byte_axis(highest: int, most_ticks: int) -> Axis:
    # The room above keeps a line at the highest value clear of the frame.
    end = max(highest + highest // 16, 1)
    spacing = next(1 << power for power in count() if most_ticks << power >= end)
    return Axis(end, {at: in_units(at).replace(".0 ", " ") for at in range(0, end + 1, spacing)})


def _step_axis(buffers: Sequence[Buffer], most_ticks: int = _STEP_TICKS) -> Axis:
    end = max((buffer.end for buffer in buffers), default=1)
    round_numbers = (digit * 10**power for power in count() for digit in (1, 2, 5))
    spacing = next(number for number in round_numbers if number * most_ticks >= end)
    # A label at the very end would stick out of the plot.
    return Axis(end, {at: f"{at:,}" for at in range(0, end - spacing // 3, spacing)})
