"""The vocabulary in which the readers of each kind of op fill in a model."""

from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cache

from mlir import ir

from pydps._analysis.model.function_model import Model
from pydps._analysis.model.order import Node
from pydps._analysis.model.reasons import Reason, Refusal
from pydps._analysis.model.storage import Access, Input, Kind, Storage, View
from pydps._analysis.model.subsets import WHOLE, Subset
from pydps._analysis.model.symbolic import Expr
from pydps._analysis.ops.declared import Declared
from pydps._analysis.ops.effects import (
    FREE,
    HAND_OVER,
    OVERWRITE,
    READ,
    USE,
    WRITE,
    gets_only_scalars,
)
from pydps._analysis.ops.structured import KnownMaps, Structure
from pydps._mlir.diagnostics import Position
from pydps._mlir.layouts import Layout
from pydps._mlir.ops import DYNAMIC, is_buffer, shape_of

Reader = Callable[["Recorder", Node], None]


@dataclass
class Reading:
    """What the scans of one module share."""

    declared: Declared
    locate: Callable[[ir.Location], Position | None]
    # Whether DMAs, tasks, GPU ops and a few views are read as what they are, or as unknown ops.
    sees_through_all: bool = True
    # Caches. The last is by the address of a linalg op, so it lasts only while none is erased.
    layout_of: Callable[[ir.Type], Layout | None] = field(default_factory=lambda: cache(Layout.of))
    shape_of: Callable[[ir.Type], tuple[int, ...]] = field(
        default_factory=lambda: cache(lambda type_: tuple(shape_of(type_)))
    )
    known_maps: KnownMaps = field(default_factory=dict)
    structures: dict[int, Structure | None] = field(default_factory=dict)


class Recorder:
    """Adds storage, views and accesses to a model, as the ops are read in order."""

    def __init__(self, reading: Reading, model: Model) -> None:
        self.reading, self.model, self.indices = reading, model, model.indices
        # How many reads and writes it has seen.
        self.work = 0
        self.dma_waits: dict[ir.Value, dict[int, ir.Operation]] = {}
        # The last load from each view, by scope, shape and indices.
        self.loads: dict[Hashable, dict[View, Access]] = defaultdict(dict)

    def inputs(self, op: ir.Operation, first: int, end: int | None = None) -> list[Input]:
        """The operands of `op` from `first` on, all scalars."""
        return [
            Input(number, self.indices.of(value), self.model.definition_of(value))
            for number, value in enumerate(list(op.operands)[first:end], start=first)
        ]

    def layout(self, value: ir.Value) -> Layout | None:
        return self.reading.layout_of(value.type)

    def shape(self, value: ir.Value, sizes: Sequence[Expr | None] = ()) -> tuple[Expr, ...]:
        """The sizes in `value`'s type, or else in `sizes`, or else new unknowns."""
        shape: tuple[Expr, ...] = self.reading.shape_of(value.type)
        if DYNAMIC not in shape:
            return shape
        given = [
            old if old != DYNAMIC else sizes[n] if sizes else None for n, old in enumerate(shape)
        ]
        return tuple(
            self.model.symbols.size(value, n) if size is None else size
            for n, size in enumerate(given)
        )

    def storage(
        self, kind: Kind, value: ir.Value, place: Node, sizes: Sequence[Expr | None] = ()
    ) -> Storage:
        """Add a storage, of which `value` is all."""
        storage = Storage(kind)
        self.model.storages.append(storage)
        storage.view = View(
            value, storage, WHOLE, self.shape(value, sizes), self.layout(value), place
        )
        self.define(storage.view)
        storage.repeats = bool(storage.view.layout and storage.view.layout.overlaps_itself)
        if kind is Kind.RECEIVED:
            self.access(place, storage.view, OVERWRITE)  # Unlike an allocation, it has contents.
        return storage

    def define(self, view: View) -> None:
        if view.value in self.model.views:
            # Only a graph region or an unreachable block can use a value before its definition.
            self.capture(view.place, view)
        self.model.views[view.value] = view

    def shared(self, key: Hashable) -> Storage:
        """The storage of a global, or `Kind.WORLD` or `Kind.UNKNOWN`."""
        if key not in self.model.shared:
            storage = Storage(key if isinstance(key, Kind) else Kind.GLOBAL, key)
            storage.is_defined_on_entry = storage.is_live_on_exit = True
            if isinstance(key, ir.Operation):
                storage.is_writable = "constant" not in key.attributes
            storage.view = View(None, storage, WHOLE, (), None, self.model.entry)
            self.model.shared[key] = storage
            self.model.storages.append(storage)
        return self.model.shared[key]

    def alias(
        self,
        value: ir.Value,
        place: Node,
        sources: Sequence[View],
        sizes: Sequence[Expr | None] = (),
    ) -> Storage:
        storage = self.storage(Kind.ALIAS, value, place, sizes)
        for source in sources:
            self.link(storage, self.access(place, source, USE))
        return storage

    @staticmethod
    def link(alias: Storage, source: Access) -> None:
        alias.sources.append(source)
        source.storage.aliases.append(alias)

    def unknown(self, value: ir.Value, place: Node) -> Storage:
        alias = self.alias(value, place, [self.shared(Kind.UNKNOWN).view])
        alias.may_repeat = True
        return alias

    def view(self, value: ir.Value, node: Node) -> View:
        return self.model.views.get(value) or self.unknown(value, node).view

    def access(
        self,
        node: Node,
        view: View,
        effect: int,
        operand: tuple[ir.Operation, int] | None = None,
        index: Hashable = None,
    ) -> Access:
        """Record an access to all of `view`. The caller may narrow its subset afterwards."""
        access = Access(node, view, effect, view.subset, True, index, operand)
        storage, scope = view.storage, node.scope
        storage.accesses.append(access)
        if effect & (READ | WRITE):
            self.work += 1
        if effect & FREE:
            storage.frees.append(access)
        if effect & HAND_OVER:
            storage.hand_overs.append(access)
        if scope.opaque_depth > storage.view.place.scope.depth or not scope.is_reachable:
            storage.capture = storage.capture or Refusal(Reason.ESCAPES, node)
        return access

    def operand(
        self, node: Node, number: int, effect: int, op: ir.Operation | None = None
    ) -> Access:
        op = op or node.op
        return self.access(node, self.view(op.operands[number], node), effect, (op, number))

    def typed_operand(self, node: Node, number: int, effect: int) -> Access:
        """Record an access by an op that takes only the type that the operand has now."""
        access = self.operand(node, number, effect)
        access.view.needs_type = node
        return access

    def narrow(self, access: Access, subset: Subset | None) -> None:
        """Limit `access` to `subset`. None stands for some part of the view that is not known."""
        if subset is None:
            access.is_exact = False
        else:
            access.subset = subset

    def capture(self, node: Node, view: View, reason: Reason = Reason.ESCAPES) -> None:
        view.needs_type = node
        view.storage.capture = view.storage.capture or Refusal(reason, node)

    def meet_other_code(self, node: Node, *, may_synchronize: bool = True) -> None:
        """Record that other code, or another thread, may here touch all that it can reach."""
        self.model.may_synchronize |= may_synchronize
        self.access(node, self.shared(Kind.WORLD).view, READ | WRITE)

    def may_stop(self, node: Node) -> None:
        insort(self.model.stops, node, key=lambda stop: stop.position)

    def unknown_op(self, node: Node) -> None:
        """Record an op that may read, write and keep all that it gets or unknown code knows."""
        for number, value in enumerate(node.op.operands):
            if is_buffer(value.type):
                self.capture(node, self.operand(node, number, READ | WRITE).view)
        self.meet_other_code(node, may_synchronize=not gets_only_scalars(node.op))
        self.may_stop(node)
        for result in node.op.results:
            if is_buffer(result.type):
                self.unknown(result, node)
