"""What is live where a function needs most memory."""

from typing import NamedTuple

from pydps._packing import Item, live_bytes
from pydps._report.values import Buffer, FunctionReport, Report


class Peak(NamedTuple):
    function: FunctionReport
    # Largest first.
    buffers: list[Buffer]

    @property
    def bytes(self) -> int:
        return sum(buffer.bytes for buffer in self.buffers)


def highest_peak(report: Report) -> Peak | None:
    peaks = [_peak_of(function) for function in report.functions if function.buffers_after]
    return max(peaks, key=lambda peak: peak.bytes, default=None)


def _peak_of(function: FunctionReport) -> Peak:
    buffers = function.buffers_after
    steps = live_bytes(Item(each.start, each.end, each.bytes) for each in buffers)
    step, _ = max(steps, key=lambda change: change[1], default=(0, 0))
    live = (buffer for buffer in buffers if buffer.start <= step < buffer.end)
    return Peak(function, sorted(live, key=lambda buffer: -buffer.bytes))
