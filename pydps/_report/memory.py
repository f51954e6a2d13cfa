"""Counts a function's allocations and copies, and finds how much memory is live at each step."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from pydps._analysis.functions import Function
from pydps._analysis.lifetimes import estimated_bytes, lifetime_of
from pydps._analysis.model import CallSite, Kind, Model, Storage
from pydps._analysis.program import Program
from pydps._packing import Item, lower_bound
from pydps._report.values import Buffer, Totals


class Usage(NamedTuple):
    totals: Totals
    buffers: tuple[Buffer, ...]


class Steps:
    """Turns positions in a function into numbers of steps."""

    def __init__(self, program: Program, model: Model) -> None:
        self._program = program
        self._positions = [
            node.position
            for node in model.nodes.values()
            if node.traffic_after > node.traffic_before and node.op.name != "memref.alloc"
        ]

    def between(self, start: float, end: float) -> tuple[int, int]:
        first = bisect_left(self._positions, start)
        return first, max(bisect_right(self._positions, end), first + 1)

    def buffer(
        self, storage: Storage, start: float, end: float, offset: int | None = None
    ) -> Buffer:
        view = storage.view
        position = self._program.locate(view.value.location)
        type_ = self._program.type_name(view.value.type)
        return Buffer(*self.between(start, end), estimated_bytes(view), type_, position, offset)


Span = Callable[[Model, Storage], tuple[float, float]]


def as_written(model: Model, storage: Storage) -> tuple[float, float]:
    """From its allocation to its last free, or to its last use if bufferization made it."""
    place = storage.view.place
    if storage.frees:
        return place.position, max(free.node.position for free in storage.frees)
    if model.function.was_bufferized and not storage.pin:
        return place.position, lifetime_of(storage, place).end
    return place.position, model.body.scopes[-1].terminator.end


def as_planned(model: Model, storage: Storage) -> tuple[float, float]:
    if storage.pin or storage.birth is None:
        return as_written(model, storage)
    start, end, *_ = lifetime_of(storage, storage.birth)
    return start, end


def measure(
    program: Program, models: Mapping[Function, Model], span: Span, ignored: set[int]
) -> dict[Function, Usage]:
    """`models` has callers first. The ops at the `ignored` addresses do not count."""
    usages: dict[Function, Usage] = {}
    for function, model in reversed(list(models.items())):
        steps = Steps(program, model)
        local = [s for s in model.storages if s.is_local and s.view.place.address not in ignored]
        heap = [storage for storage in local if storage.kind is not Kind.STACK]
        buffers = tuple(steps.buffer(storage, *span(model, storage)) for storage in heap)
        calls = [
            Item(*steps.between(site.node.position, site.node.end), _own_peak(usages, site, model))
            for site in model.calls
        ]
        copies = [copy for copy in model.copies if copy.node.address not in ignored]
        clones = sum(node.op.name == "bufferization.clone" for node in model.left_alone)
        totals = Totals(
            allocs=sum(storage.is_temporary for storage in local) + len(model.left_alone),
            copies=len(copies) + clones,
            copied_bytes=sum(estimated_bytes(copy.target.view) for copy in copies),
            peak_bytes=lower_bound([*items_of(buffers), *calls]),
        )
        usages[function] = Usage(totals, buffers)
    return usages


def _own_peak(usages: Mapping[Function, Usage], site: CallSite, model: Model) -> int:
    """The callee's peak, without the results that it allocates: those count in the caller."""
    if site.callee not in usages:
        return 0
    views = [model.views[result] for result in site.node.op.results if result in model.views]
    received = sum(estimated_bytes(view) for view in views if view.storage.kind is Kind.RECEIVED)
    return max(usages[site.callee].totals.peak_bytes - received, 0)


def items_of(buffers: Sequence[Buffer]) -> list[Item]:
    return [Item(buffer.start, buffer.end, buffer.bytes) for buffer in buffers]
