"""How many bytes are live here? A dynamic size counts as `NOMINAL_SIZE`."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping

from pydps._analysis.model.call_graph import Function
from pydps._analysis.model.function_model import CallSite, Model
from pydps._analysis.model.order import Node
from pydps._analysis.model.storage import Kind, Storage
from pydps._analysis.ops.annotations import GETS_BUFFERS
from pydps._analysis.queries.lifetimes import estimated_bytes, lifetime_of
from pydps._packing import Item, live_bytes

# The positions between which a buffer counts as live.
Extent = Callable[[Model, Storage], tuple[float, float]]


def as_written(model: Model, storage: Storage) -> tuple[float, float]:
    """From the allocation to its last free, or to its last use if bufferization made it."""
    place = storage.view.place
    if storage.frees:
        return place.position, max(free.node.position for free in storage.frees)
    if model.function.has(GETS_BUFFERS) and not storage.why_fixed:
        return place.position, lifetime_of(storage, place).end
    return place.position, model.body.scopes[-1].terminator.end


def as_planned(model: Model, storage: Storage) -> tuple[float, float]:
    """From the first use to the last, where the pass "plan frees" puts alloc and dealloc."""
    if storage.why_fixed or storage.birth is None:
        return as_written(model, storage)
    start, end, *_ = lifetime_of(storage, storage.birth)
    return start, end


class Pressure:
    """The bytes that `storages` and the callees of one function hold at each step.

    A step is an op that touches memory. `peaks` has the most that each callee holds.
    """

    def __init__(
        self,
        model: Model,
        storages: Iterable[Storage],
        extent: Extent = as_planned,
        peaks: Mapping[Function, int] = {},
    ) -> None:
        self._positions = [
            node.position
            for node in model.nodes.values()
            if node.traffic_after > node.traffic_before and node.op.name != "memref.alloc"
        ]
        self.live_ranges = {
            storage: Item(*self.steps(*extent(model, storage)), estimated_bytes(storage.view))
            for storage in storages
        }
        calls = [
            Item(*self.steps(site.node.position, site.node.end), _held_by(site, model, peaks))
            for site in model.calls
        ]
        self._changes = live_bytes([*self.live_ranges.values(), *calls])
        self.peak = max((size for _, size in self._changes), default=0)

    def steps(self, start: float, end: float) -> tuple[int, int]:
        """The first step between two positions, and the one after the last."""
        first = bisect_left(self._positions, start)
        return first, max(bisect_right(self._positions, end), first + 1)

    def at(self, node: Node) -> int:
        step, _ = self.steps(node.position, node.position)
        later = bisect_right(self._changes, step, key=lambda change: change[0])
        return self._changes[later - 1][1] if later else 0


def _held_by(site: CallSite, model: Model, peaks: Mapping[Function, int]) -> int:
    """The callee's peak, without the results that it allocates: those count in the caller."""
    views = [model.views[result] for result in site.node.op.results if result in model.views]
    received = sum(estimated_bytes(view) for view in views if view.storage.kind is Kind.RECEIVED)
    return max(peaks.get(site.callee, 0) - received, 0)
