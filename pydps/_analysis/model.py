"""One function as the analysis sees it: storage, views of it, and accesses in order."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from mlir import ir

from pydps._analysis.graphs import post_order
from pydps._analysis.order import Construct, Node, Scope, dominates, meet
from pydps._analysis.parts import Parts
from pydps._analysis.reasons import Refusal
from pydps._analysis.regions import WHOLE, Region
from pydps._analysis.symbolic import Expr, Symbols
from pydps._mlir.joins import Join
from pydps._mlir.layouts import Layout
from pydps._mlir.ops import address_of, defining_op

if TYPE_CHECKING:
    from pydps._analysis.functions import Function
    from pydps._analysis.indices import Indices

# What an access does. Plain bits, because `enum.Flag` is too slow for the inner loops.
USE = 0  # Needs the buffer to exist, and nothing more.
READ = 1
WRITE = 2
CERTAIN = 4  # With WRITE: every element of the region, whenever the op runs.
KILL = 8  # The loop that starts here overwrites the region without reading it.
FREE = 16
HAND_OVER = 32  # Whoever receives the buffer must free it.
OVERWRITE = WRITE | CERTAIN


class Kind(Enum):
    HEAP = auto()
    STACK = auto()
    RECEIVED = auto()  # Allocated elsewhere, and ours to free: a call's fresh result.
    ARGUMENT = auto()
    GLOBAL = auto()
    ALIAS = auto()  # Some part of its `sources` that no region describes: a select, a transpose.
    UNKNOWN = auto()  # Made by an op that pydps does not know.
    CROWD = auto()  # Many arguments or globals at once, as rivals of one of them.
    WORLD = auto()  # Whatever unknown code can reach without being given it.


@dataclass(eq=False, slots=True)
class Access:
    node: Node
    view: View
    effect: int
    region: Region
    # The region is not an upper bound but just what is accessed, in the order of the view.
    is_exact: bool = True
    # Accesses of one op with equal `index` meet each element in the same iteration.
    index: Hashable = None
    operand: tuple[ir.Operation, int] | None = None
    # Set on the mirror image, in an alias's backing storage, of an access through that alias.
    through: Storage | None = None

    @property
    def storage(self) -> Storage:
        return self.view.storage.root()

    @property
    def ends_life(self) -> bool:
        return bool(self.effect & (FREE | HAND_OVER))


class Query(NamedTuple):
    """A `dim` op, and its answer."""

    node: Node
    size: Expr


position_of = attrgetter("node.position")


def between(accesses: list[Access], start: float, end: float) -> list[Access]:
    first = bisect_left(accesses, start, key=position_of)
    return accesses[first : bisect_right(accesses, end, lo=first, key=position_of)]


@dataclass(eq=False)
class Storage:
    """Bytes with one identity. A placed temporary's accesses join those of its `home`."""

    kind: Kind
    # Names it across a call: an argument's number, a global's op, or its kind.
    key: Hashable = None
    view: View = field(init=False)
    accesses: list[Access] = field(default_factory=list)
    frees: list[Access] = field(default_factory=list)
    kills: list[Access] = field(default_factory=list)
    hand_overs: list[Access] = field(default_factory=list)
    # The `dim` ops that ask about it.
    queries: list[Query] = field(default_factory=list)
    sources: list[Access] = field(default_factory=list)
    aliases: list[Storage] = field(default_factory=list)
    home: Storage | None = None
    # Storage that stands for many, and that has this one's accesses too.
    crowds: list[Storage] = field(default_factory=list)
    _parts: Parts | None = None
    # The latest place at which a local buffer could be allocated.
    birth: Node | None = None

    # For an alias: it is one of its sources, whole.
    is_choice: bool = False
    # For an alias that is a `memref.transpose`: the source axis behind each of its own.
    permutation: Sequence[int] | None = None
    is_writable: bool = True
    # Two of its elements may be the same bytes.
    may_repeat: bool = False
    # Its strides show that they are. Otherwise, a program that writes it vouches that they are not.
    repeats: bool = False
    # It may be only a part of an allocation, so its base tells more than its elements do.
    is_window: bool = False
    is_defined_on_entry: bool = False
    is_live_on_exit: bool = False
    # Someone may keep its address.
    capture: Refusal | None = None
    # Why it cannot move, and why its frees must stay as they are.
    pin: Refusal | None = None
    # An op that relies on the buffer being contiguous from its base, whatever the types say.
    needs_identity: Node | None = None
    needs_alignment: Node | None = None
    # The most that is asked for or relied on, which a guarded use may do without having it.
    alignment: int = 1
    given_alignment: int = 1
    # It may be no buffer at all, so only the program knows when it can be read.
    may_be_absent: bool = False

    def rely_on_alignment(self, node: Node | None, alignment: int) -> None:
        if node:
            self.needs_alignment, self.alignment = node, max(self.alignment, alignment)

    def root(self) -> Storage:
        root = step = self
        while root.home:
            root = root.home
        while next_step := step.home:
            step.home, step = root, next_step
        return root

    @property
    def is_temporary(self) -> bool:
        return self.kind is Kind.HEAP or self.kind is Kind.STACK

    @property
    def is_local(self) -> bool:
        return self.is_temporary or self.kind is Kind.RECEIVED

    def add(self, accesses: list[Access]) -> None:
        """Take in a sorted list, and the list itself, in time that depends on the shorter one."""
        for crowd in self.crowds:
            crowd.add(list(accesses))
        if len(accesses) > len(self.accesses):
            self.accesses, accesses, self._parts = accesses, self.accesses, None
        for access in accesses:
            if self._parts:
                self._parts.add(access)
            self.accesses.insert(
                bisect_right(self.accesses, access.node.position, key=position_of), access
            )

    def remove(self, access: Access) -> None:
        start = bisect_left(self.accesses, access.node.position, key=position_of)
        del self.accesses[self.accesses.index(access, start)]
        self._parts = None
        for crowd in self.crowds:
            crowd.remove(access)

    def accesses_near(self, region: Region, node: Node) -> list[list[Access]]:
        """Lists, each in order, that hold all that may touch what `region` is at `node`."""
        if region and self._parts is None:
            self._parts = Parts(self.accesses)
        return (self._parts and self._parts.near(region, node)) or [self.accesses]

    def be_born_by(self, place: Node) -> None:
        for storage, _ in self.backing():
            if storage.birth:
                storage.birth = meet(storage.birth, place)

    def lineage(self) -> list[Storage]:
        """Itself, and whatever it is an alias of, directly or not."""
        if not self.sources:
            return [self]
        return post_order([self], lambda alias: [source.storage for source in alias.sources])

    def backing(self) -> list[tuple[Storage, Region]]:
        """The real storage behind this one, with the part of each that it may be."""
        if self.kind is not Kind.ALIAS:
            return [(self, WHOLE)]
        found = {
            (source.storage, source.region): None
            for alias in self.lineage()
            for source in alias.sources
            if source.storage.kind is not Kind.ALIAS
        }
        # A view that counts from the base may reach beyond the part that it was made from.
        if any(alias.needs_identity for alias in self.lineage() if alias.kind is Kind.ALIAS):
            return list({(storage, WHOLE): None for storage, _ in found})
        return list(found)

    def family(self) -> list[Storage]:
        """Itself, and its aliases, direct or not."""
        return post_order([self], lambda storage: storage.aliases)


@dataclass(eq=False, slots=True)
class Input:
    """A scalar operand of an op that may move. Without a `definition` it is computed anew."""

    operand: int
    expr: Expr
    definition: Node | None


@dataclass(eq=False, slots=True)
class View:
    """A buffer value. Views form a tree, in which a placed allocation hangs below its home."""

    value: ir.Value
    storage: Storage
    region: Region
    shape: tuple[Expr, ...]
    layout: Layout | None
    # Where it is defined. Once `is_moved`, it comes just before that node.
    place: Node
    parent: View | None = None
    children: list[View] = field(default_factory=list)
    # Its layout if the parent had the given one; None if the op cannot take that.
    infer: Callable[[Layout], Layout | None] | None = None
    # The scalars that its op needs; None if the op cannot move.
    inputs: Sequence[Input] | None = None
    # It has all of its parent's elements, in order, and its type claims nothing more.
    is_reshape: bool = False
    # It is its parent under another type: a cast.
    is_same: bool = False
    is_moved: bool = False
    needs_type: Node | None = None
    needs_unit_stride: Node | None = None

    def is_defined_before(self, place: Node) -> bool:
        return dominates(self.place, place, strictly=not self.is_moved)

    def uncast(self) -> View:
        view = self
        while view.is_same and view.parent:
            view = view.parent
        return view

    def choices(self) -> list[View]:
        """The views that this one may be, behind casts, selects and joins."""

        def options(view: View) -> list[View]:
            is_choice = view.storage.is_choice and view is view.storage.view
            return [source.view.uncast() for source in view.storage.sources] if is_choice else []

        return [view for view in post_order([self.uncast()], options) if not options(view)]

    def may_be_a_window(self) -> bool:
        """It may be less than a whole allocation, or have the elements in another order."""
        return any(
            view.region != WHOLE or view.storage.kind is Kind.ALIAS or view.storage.is_window
            for view in self.choices()
        )

    def descendants(self) -> list[View]:
        """This view and all below it, parents first."""
        views = [self]
        for view in views:
            views += view.children
        return views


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
    target: Access
    value: Input


class Elementwise(NamedTuple):
    """An op that overwrites `output`, reading each of `inputs` at the same index."""

    inputs: list[Access]
    output: Access


class CallSite(NamedTuple):
    node: Node
    callee: Function
    # What each of the callee's keys stands for here.
    actuals: dict[Hashable, Access]


@dataclass(eq=False)
class Carrier:
    """A join of buffers, and the construct whose control flow chooses among them."""

    join: Join
    construct: Construct
    views: list[View] = field(default_factory=list)
    incoming: list[Access] = field(default_factory=list)

    @property
    def place(self) -> Node:
        """What is defined before this place is the same buffer in all rounds and branches."""
        is_block_argument = self.join.edges[0].successor is not None
        return (
            self.views[0].place if is_block_argument else self.construct.node or self.views[0].place
        )

    def inner_allocations(self) -> list[Storage]:
        """The buffers that it carries out of the scope that allocates them."""
        return [
            storage
            for storage, _ in self.views[0].storage.backing()
            if storage.is_local and not storage.view.is_defined_before(self.place)
        ]


@dataclass(eq=False)
class Model:
    function: Function
    symbols: Symbols
    indices: Indices = field(init=False)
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
    carriers: list[Carrier] = field(default_factory=list)
    calls: list[CallSite] = field(default_factory=list)
    returns: list[Node] = field(default_factory=list)
    # The linalg ops whose bodies do more than compute, load and store.
    intricate_bodies: list[Node] = field(default_factory=list)
    # Allocations and copies of a kind that the model does not describe.
    left_alone: list[Node] = field(default_factory=list)
    # The ops that the run may not get past, in order.
    stops: list[Node] = field(default_factory=list)
    # The names of the ops whose work may outlive the function.
    tasks: set[str] = field(default_factory=set)
    # It stores a buffer's address in memory, where any function may find it later.
    stores_buffers: bool = False

    @cached_property
    def has_workspace(self) -> bool:
        return self.function.workspace is not None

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
                return self.body.scopes[0].entry
            op = op.parent.operation
        return node

    def stop_between(self, start: float, end: float) -> Node | None:
        """The first op from `start` on, and before `end`, that the run may not get past."""
        first = bisect_left(self.stops, start, key=lambda node: node.position)
        stop = self.stops[first] if first < len(self.stops) else None
        return stop if stop and stop.position < end else None

    def repeats(self, storage: Storage) -> bool:
        """Whether two elements with different indices are known to be able to share bytes."""
        repeating = self.function.repeating
        return any(each.repeats or each.key in repeating for each in storage.lineage())

    def temporaries(self) -> list[Storage]:
        return [storage for storage in self.storages if storage.is_temporary and not storage.home]
