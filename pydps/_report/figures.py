"""Each function's signature, counts and memory, before and after."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from mlir import ir

from pydps._analysis.model.call_graph import Function
from pydps._analysis.model.function_model import Model
from pydps._analysis.model.storage import Kind, Storage
from pydps._analysis.model.symbolic import estimate
from pydps._analysis.ops.annotations import INTRODUCED
from pydps._analysis.placement.workspace_plans import WorkspacePlan
from pydps._analysis.queries.lifetimes import NOMINAL_SIZE, estimated_bytes, lifetime_of
from pydps._analysis.queries.pressure import Extent, Pressure, as_planned, as_written
from pydps._frontends.source import Source
from pydps._mlir.ops import address_of
from pydps._packing import Item
from pydps._report.values import Buffer, FunctionReport, Totals

SAMPLE_SIZES = (1, NOMINAL_SIZE, 1024)


class _Usage(NamedTuple):
    totals: Totals = Totals()
    buffers: tuple[Buffer, ...] = ()


class Figures:
    """Collects the figures by the address of each function's op, which outlasts the passes."""

    def __init__(self, source: Source) -> None:
        self._source, self._type_name = source, cache(str)
        self._before: dict[int, _Usage] = {}
        self._after: dict[int, _Usage] = {}
        self._workspaces: dict[int, tuple[int, int, tuple[Buffer, ...]]] = {}
        self._samples: dict[int, list[int]] = {}
        # Whether only a run tells the size of some workspace, or of a buffer left on the heap.
        self.is_dynamic = False

    def record_input(self, models: Mapping[Function, Model]) -> None:
        self._before = self._measure(models, as_written, lambda op: INTRODUCED not in op.attributes)

    def record_workspaces(self, model: Model, plans: list[WorkspacePlan]) -> None:
        """Several count as one, in which each starts where the one before it ends."""
        steps, size, bound, buffers = Pressure(model, ()).steps, 0, 0, []
        for packing in (plan.packing for plan in plans):
            for storage, offset in packing.nominal_offsets.items():
                start, end, *_ = lifetime_of(storage, storage.birth or storage.view.place)
                item = Item(*steps(int(start), int(end)), estimated_bytes(storage.view))
                lender = getattr(packing.lent.get(storage), "key", None)
                buffer = self._buffer(storage, item, offset + (size if lender is None else 0))
                buffers.append(replace(buffer, argument=lender))
            size, bound = size + packing.nominal_size, bound + packing.lower_bound
            self.is_dynamic |= not isinstance(packing.size, int)
        self._workspaces[address_of(model.function.op)] = size, bound, tuple(buffers)
        self._samples[address_of(model.function.op)] = [
            sum(estimate(plan.packing.size, sample) for plan in plans) for sample in SAMPLE_SIZES
        ]

    def workspace_sizes(self, function: Function) -> list[int]:
        """Its bytes when all dynamic sizes are each of `SAMPLE_SIZES`."""
        return self._samples.get(address_of(function.op), [0] * len(SAMPLE_SIZES))

    def record_output(self, models: Mapping[Function, Model]) -> None:
        self._after = self._measure(models, as_planned, lambda _: True)
        local = (each for model in models.values() for each in model.storages if each.is_local)
        sizes = (n for each in local if each.kind is not Kind.STACK for n in each.view.shape)
        self.is_dynamic |= not all(isinstance(size, int) for size in sizes)

    def of(self, function: Function) -> FunctionReport:
        address = address_of(function.op)
        before, after = self._before.get(address, _Usage()), self._after.get(address, _Usage())
        size, bound, placed = self._workspaces.get(address, (0, after.totals.peak_bytes, ()))
        totals = replace(after.totals, workspace_bytes=size, lower_bound_bytes=bound)
        name, signature = function.name, str(function.signature)
        return FunctionReport(
            name, signature, before.totals, totals, before.buffers, after.buffers + placed
        )

    def _measure(
        self,
        models: Mapping[Function, Model],
        extent: Extent,
        counts: Callable[[ir.Operation], bool],
    ) -> dict[int, _Usage]:
        usages, peaks = {}, dict[Function, int]()
        for function, model in reversed(list(models.items())):
            places = ((each, each.view.place.op) for each in model.storages if each.is_local)
            local = [storage for storage, op in places if op is None or counts(op)]
            pressure = Pressure(
                model, (s for s in local if s.kind is not Kind.STACK), extent, peaks
            )
            peaks[function] = pressure.peak
            copies = [copy for copy in model.copies if counts(copy.node.op)]
            clones = sum(node.op.name == "bufferization.clone" for node in model.left_alone)
            totals = Totals(
                allocs=sum(storage.is_temporary for storage in local) + len(model.left_alone),
                copies=len(copies) + clones,
                copied_bytes=sum(estimated_bytes(copy.target.view) for copy in copies),
                peak_bytes=pressure.peak,
            )
            ranges = pressure.live_ranges.items()
            buffers = tuple(self._buffer(storage, item) for storage, item in ranges)
            usages[address_of(function.op)] = _Usage(totals, buffers)
        return usages

    def _buffer(self, storage: Storage, item: Item, offset: int | None = None) -> Buffer:
        view = storage.view
        position = self._source.locate(view.value.location)
        return Buffer(*item, self._type_name(view.value.type), position, offset)
