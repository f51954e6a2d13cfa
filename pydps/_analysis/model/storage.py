"""Storage, the views of it, and the accesses to those."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from operator import attrgetter
from typing import NamedTuple

from mlir import ir

from pydps._analysis.model.order import Node, dominates, meet
from pydps._analysis.model.reasons import Refusal
from pydps._analysis.model.slice_index import SliceIndex
from pydps._analysis.model.subsets import WHOLE, Subset, is_static
from pydps._analysis.model.symbolic import Expr
from pydps._analysis.ops.effects import CERTAIN, FREE, HAND_OVER, KILL, READ
from pydps._graphs import post_order
from pydps._mlir.layouts import Layout


class Kind(Enum):
    """Where a storage comes from."""

    HEAP = auto()
    STACK = auto()
    RECEIVED = auto()  # Allocated elsewhere, and ours to free: a call's fresh result.
    ARGUMENT = auto()
    GLOBAL = auto()
    ALIAS = auto()  # Some part of its `sources` that no subset describes: a select, a transpose.
    UNKNOWN = auto()  # Made by an op that pydps does not know.
    GROUP = auto()  # Many arguments or globals at once, all of which may overlap another.
    WORLD = auto()  # Whatever unknown code can reach without being given it.


@dataclass(eq=False, slots=True)
class Access:
    """What one op does to a subset of one buffer."""

    node: Node
    view: View
    effect: int
    subset: Subset
    # The subset is not an upper bound but just what is accessed, in the order of the view.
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
    def overwrites_all(self) -> bool:
        """Whether nothing of the buffer's old contents is left afterwards."""
        return bool(self.effect & (CERTAIN | KILL)) and self.is_exact and self.subset == WHOLE

    @property
    def ends_life(self) -> bool:
        return bool(self.effect & (FREE | HAND_OVER))


class Query(NamedTuple):
    """A `dim` op, and its answer."""

    node: Node
    size: Expr


node_position = attrgetter("node.position")


def replaces_contents(accesses: list[Access]) -> bool:
    """Whether an op with these accesses to a buffer overwrites all of it, and reads none."""
    return not any(a.effect & READ for a in accesses) and any(a.overwrites_all for a in accesses)


def between(accesses: list[Access], start: float, end: float) -> list[Access]:
    first = bisect_left(accesses, start, key=node_position)
    return accesses[first : bisect_right(accesses, end, lo=first, key=node_position)]


@dataclass(eq=False, slots=True)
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
    groups: list[Storage] = field(default_factory=list)
    _index: SliceIndex[Access] | None = None
    # The latest place at which a local buffer could be allocated.
    birth: Node | None = None

    # For an alias: it is one of its sources, whole.
    is_choice: bool = False
    # For an alias that is a `memref.transpose`: the source axis behind each of its own.
    permutation: Sequence[int] | None = None
    is_writable: bool = True
    # Two of its elements may be the same bytes, unless the program itself writes it.
    may_repeat: bool = False
    # Its strides show that two elements are the same bytes, so that even a write proves nothing.
    repeats: bool = False
    # It may be only a part of an allocation, so its base tells more than its elements do.
    is_window: bool = False
    is_defined_on_entry: bool = False
    is_live_on_exit: bool = False
    # Someone may keep its address.
    capture: Refusal | None = None
    # Why it cannot move, and why its frees must stay as they are.
    why_fixed: Refusal | None = None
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
    def is_transposed(self) -> bool:
        """For an alias: whether it is a `memref.transpose`, or an allocation that becomes one."""
        op = self.view.place.op
        return self.permutation is not None or (op is not None and op.name == "memref.alloc")

    @property
    def is_local(self) -> bool:
        return self.is_temporary or self.kind is Kind.RECEIVED

    def add(self, accesses: list[Access]) -> None:
        """Merge in a sorted list of accesses, which this may keep. The shorter list is inserted."""
        for group in self.groups:
            group.add(list(accesses))
        if len(accesses) > len(self.accesses):
            self.accesses, accesses, self._index = accesses, self.accesses, None
        for access in accesses:
            if self._index:
                self._index.add(access)
            self.accesses.insert(
                bisect_right(self.accesses, access.node.position, key=node_position), access
            )

    def remove(self, access: Access) -> None:
        start = bisect_left(self.accesses, access.node.position, key=node_position)
        del self.accesses[self.accesses.index(access, start)]
        self._index = None
        for group in self.groups:
            group.remove(access)

    def accesses_near(self, subset: Subset, node: Node) -> list[list[Access]]:
        """Sorted lists that hold every access that may touch what `subset` is at `node`."""
        if subset and self._index is None:
            self._index = SliceIndex(self.accesses)
        return (self._index and self._index.near(subset, node)) or [self.accesses]

    def be_born_by(self, place: Node) -> None:
        """Make sure that the allocations behind this storage can stand before `place`."""
        for storage in self.roots():
            if storage.birth:
                storage.birth = meet(storage.birth, place)

    def lineage(self) -> list[Storage]:
        """This storage, and whatever it is an alias of, directly or not."""
        if not self.sources:
            return [self]
        return post_order([self], lambda alias: [source.storage for source in alias.sources])

    def backing(self) -> list[tuple[Storage, Subset]]:
        """The real storage behind this one, with the part of each that it may be."""
        if self.kind is not Kind.ALIAS:
            return [(self, WHOLE)]
        found = {
            (source.storage, source.subset): None
            for alias in self.lineage()
            for source in alias.sources
            if source.storage.kind is not Kind.ALIAS
        }
        # A view that counts from the base may reach beyond the part that it was made from.
        if any(alias.needs_identity for alias in self.lineage() if alias.kind is Kind.ALIAS):
            return list({(storage, WHOLE): None for storage, _ in found})
        return list(found)

    def roots(self) -> list[Storage]:
        """The real storage behind this one."""
        if self.kind is not Kind.ALIAS:
            return [self]
        return list(dict.fromkeys(root for root, _ in self.backing()))

    def mirror(self, accesses: list[Access]) -> None:
        """For an alias: record in the storage behind it that these accesses may touch that."""
        # A join may have got the view in an earlier iteration, when its offsets were others.
        is_current = all(each.is_transposed for each in self.lineage() if each.kind is Kind.ALIAS)
        for root, subset in self.backing():
            bound = subset if is_current or is_static(subset) else WHOLE
            images = [
                Access(each.node, root.view, each.effect & ~CERTAIN, bound, False, through=self)
                for each in accesses
                if each.effect != KILL
            ]
            root.frees += [image for image in images if image.effect & FREE]
            root.add(images)

    def family(self) -> list[Storage]:
        """The aliases of this storage, direct or not, and last the storage itself."""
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
    subset: Subset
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
        """Whether the view may be less than a whole allocation, or reorder its elements."""
        return any(
            view.subset != WHOLE or view.storage.kind is Kind.ALIAS or view.storage.is_window
            for view in self.choices()
        )

    def descendants(self) -> list[View]:
        """This view and all below it, parents first."""
        views = [self]
        for view in views:
            views += view.children
        return views
