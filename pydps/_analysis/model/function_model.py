"""One function as the analysis sees it: its control flow, its storage, and the ops of note."""

from bisect import bisect_left
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from mlir import ir

from pydps._analysis.model.call_graph import Function
from pydps._analysis.model.indices import Indices
from pydps._analysis.model.order import Construct, Node, Scope
from pydps._analysis.model.storage import Access, Input, Storage, View
from pydps._analysis.model.summaries import UNSETTLED, Overlap, Summary
from pydps._analysis.model.symbolic import Expr, Symbols, leaves_of
from pydps._convention import Signature
from pydps._mlir.joins import Join
from pydps._mlir.ops import address_of, defining_op


class Transfer(NamedTuple):
    """An op that does nothing but write `source`'s elements to `target`."""

    source: Access
    target: Access
    # For a transpose or broadcast: the source axis behind each target axis, if there is one.
    axes: tuple[int | None, ...] | None = None

    @property
    def node(self) -> Node:
        return self.target.node


class Fill(NamedTuple):
    """A `linalg.fill`."""

    target: Access
    value: Input


class Elementwise(NamedTuple):
    """An op that overwrites `output`, reading each of `inputs` at the same index."""

    inputs: list[Access]
    output: Access


class CallSite(NamedTuple):
    """A call of a function that has a body."""

    node: Node
    callee: Function
    summary: Summary
    # What each of the callee's keys stands for here.
    actuals: dict[Hashable, Access]


@dataclass(eq=False)
class BufferJoin(Join):
    """A join of buffers, and the construct whose control flow chooses among them."""

    construct: Construct
    views: list[View] = field(default_factory=list)
    incoming: list[Access] = field(default_factory=list)

    @property
    def place(self) -> Node:
        """The place before which a buffer must be defined to be the same one on all edges."""
        is_block_argument = self.edges[0].successor is not None
        return (
            self.views[0].place if is_block_argument else self.construct.node or self.views[0].place
        )

    def inner_allocations(self) -> list[Storage]:
        """The local buffers that the join carries out of the scope that allocates them."""
        return [
            storage
            for storage in self.views[0].storage.roots()
            if storage.is_local and not storage.view.is_defined_before(self.place)
        ]


@dataclass(eq=False)
class Model:
    """What a scan has read. It holds handles to ops, so it ends with the pass that changes them."""

    function: Function
    symbols: Symbols
    # Those of all the functions that have been scanned.
    summaries: Mapping[Function, Summary]
    body: Construct = field(default_factory=Construct)
    nodes: dict[int, Node] = field(default_factory=dict)
    scopes: dict[ir.Block, Scope] = field(default_factory=dict)
    views: dict[ir.Value, View] = field(default_factory=dict)
    storages: list[Storage] = field(default_factory=list)
    # The storage that callers can see, by key.
    shared: dict[Hashable, Storage] = field(default_factory=dict)
    # Inner loops come before the loops around them.
    loops: list[Construct] = field(default_factory=list)
    copies: list[Transfer] = field(default_factory=list)
    rearrangements: list[Transfer] = field(default_factory=list)
    fills: dict[int, Fill] = field(default_factory=dict)
    elementwise: list[Elementwise] = field(default_factory=list)
    # Likewise for a store and the loads before it at the same indices. These are only uses of the
    # two views, beside the real accesses.
    in_step: list[Elementwise] = field(default_factory=list)
    joins: list[BufferJoin] = field(default_factory=list)
    calls: list[CallSite] = field(default_factory=list)
    returns: list[Node] = field(default_factory=list)
    # The linalg ops whose bodies do more than compute, load and store.
    intricate_bodies: list[Node] = field(default_factory=list)
    # The ops whose regions other threads run, and the ops that are at work until a later one.
    teams: list[Node] = field(default_factory=list)
    ongoing: list[tuple[Node, ir.Operation]] = field(default_factory=list)
    # Allocations and copies of a kind that the model does not describe.
    left_alone: list[Node] = field(default_factory=list)
    # The ops that the run may not get past, in order.
    stops: list[Node] = field(default_factory=list)
    # The names of the ops whose work may outlive the function.
    tasks: set[str] = field(default_factory=set)
    # It has an op at which other threads may take their turn with the arguments.
    may_synchronize: bool = False
    # It has ops that count as unknown when signatures are decided.
    hides_ops_from_signatures: bool = False
    # It stores a buffer's address in memory, where any function may find it later.
    stores_buffers: bool = False
    # The placeholders that hold annotations.
    annotations: list[Node] = field(default_factory=list)
    # For each `SPLIT_FROM` link, the block of the first alloca.
    split_origins: dict[ir.Attribute, ir.Block] = field(default_factory=dict)

    # From the calls in the module: how they make pairs of its shared storage overlap, and the
    # arguments for which they may pass a view that repeats elements.
    overlaps: dict[frozenset[Hashable], Overlap] = field(default_factory=dict)
    repeating: set[Hashable] = field(default_factory=set)

    @cached_property
    def signature(self) -> Signature:
        return self.function.signature

    @cached_property
    def indices(self) -> Indices:
        return Indices(
            self.symbols, lambda value: view.shape if (view := self.views.get(value)) else ()
        )

    @property
    def summary(self) -> Summary:
        return self.summaries[self.function]

    @property
    def entry(self) -> Node:
        return self.body.scopes[0].entry

    def is_tagged(self, storage: Storage, *tags: str) -> bool:
        """Whether `storage` is an argument that has one of these tags or annotations."""
        key = storage.key
        return isinstance(key, int) and any(t in self.signature.arguments[key].tags for t in tags)

    def is_known_on_entry(self, expr: Expr) -> bool:
        """Whether `expr` can be computed from the function's arguments alone."""
        leaves = leaves_of(expr)
        return UNSETTLED not in leaves and all(self.definition_of(v) is self.entry for v in leaves)

    def latest_definition(self, *exprs: Expr) -> Node | None:
        definitions = map(self.definition_of, leaves_of(*exprs))
        return max(definitions, key=lambda node: node.position, default=None)

    def relies_on_alignment(self, storage: Storage) -> bool:
        """Whether an op needs `storage` aligned to more than any buffer of its elements is."""
        if not storage.needs_alignment:
            return False
        element = storage.view.value.type.element_type
        return storage.alignment > self.function.data_layout.given_alignment(element)

    def definition_of(self, value: ir.Value) -> Node:
        op = defining_op(value)
        if op is None:
            scope = self.scopes.get(value.owner)
            return scope.entry if scope else self.node_of(value.owner.owner.operation)
        return self.node_of(op)

    def node_of(self, op: ir.Operation) -> Node:
        """The node of `op`, or of the op whose body it is in."""
        while (node := self.nodes.get(address_of(op))) is None:
            if op == self.function.op:
                return self.entry
            op = op.parent.operation
        return node

    def stop_between(self, start: float, end: float) -> Node | None:
        """The first op from `start` on, and before `end`, that the run may not get past."""
        first = bisect_left(self.stops, start, key=lambda node: node.position)
        stop = self.stops[first] if first < len(self.stops) else None
        return stop if stop and stop.position < end else None

    def repeats(self, storage: Storage) -> bool:
        """Whether two elements with different indices are known to be able to share bytes."""
        return any(each.repeats or each.key in self.repeating for each in storage.lineage())

    def temporaries(self) -> list[Storage]:
        return [storage for storage in self.storages if storage.is_temporary and not storage.home]
