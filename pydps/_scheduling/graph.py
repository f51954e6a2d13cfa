"""A block of tensor ops, as far as its memory and its arithmetic go."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from math import prod

from pydps._scheduling.windows import Window, whole_span


class Use(Enum):
    """How an op uses a buffer, and so where placement will put that."""

    READ = auto()
    UPDATE = auto()  # The result takes its place, if nothing reads it later.
    PART = auto()  # It is computed within the result, as the source of a pad is.


@dataclass(eq=False, kw_only=True)
class Node:
    """A tensor and the op that makes it. This base class is an op that cannot be tiled."""

    # A dynamic size is a nominal one here.
    shape: tuple[int, ...] = ()
    dynamic: frozenset[int] = frozenset()
    element: str = ""
    element_bytes: int = 0
    operands: tuple[Node, ...] = ()
    # Tensors that it reads other than through an operand, of which it may need all.
    captured: tuple[Node, ...] = ()
    # The number by which a script finds the op, if it can.
    op: int | None = None
    # Whether it must run even if nothing uses the tensor.
    is_pinned: bool = False
    # Whether it stays between a slice of its tensor and its operands, as a sum or a call does.
    stops_slices: bool = False
    # Whether it fills a new tensor, so that its tile is the same whatever the slice.
    is_uniform: bool = False
    # Whether its tensor lies in the buffer of its first operand.
    is_view: bool = False
    # Whether it is in a group's body, where each operand has been cut to just what it reads.
    is_tile: bool = False
    # How many ops with unknown effects come before it. Nothing moves across one.
    epoch: int = 0
    # The graph sets these.
    position: int = -1
    users: list[Node] = field(default_factory=list, repr=False)
    # Whether it may meet a slice that the graph does not show. MLIR would fuse it into that too,
    # and ignore a stride, start it from what a loop carries, or take a pad's tile from the padding.
    is_exposed: bool = False

    @cached_property
    def bytes(self) -> int:
        return prod(self.shape) * self.element_bytes

    @cached_property
    def whole(self) -> Window:
        return tuple(whole_span(n, axis in self.dynamic) for axis, n in enumerate(self.shape))

    @cached_property
    def storage(self) -> Node:
        """The node whose buffer holds this tensor."""
        return self.operands[0].storage if self.is_view else self

    @property
    def is_in_order(self) -> bool:
        """Whether its elements lie in its buffer in row-major order, unlike a transposed view's."""
        return not self.is_view or self.operands[0].is_in_order

    @property
    def arithmetic_per_element(self) -> int:
        return 0

    @cached_property
    def work_per_element(self) -> int:
        """The scalar ops for one element. To move one counts too."""
        return 0 if self.is_view else max(self.arithmetic_per_element, 1)

    @cached_property
    def work(self) -> int:
        return self.work_per_element * prod(self.shape)

    def demands(self, window: Window) -> Sequence[Window] | None:
        """The window of each operand that `window` is computed from; None if MLIR cannot do so."""
        return None

    def use_of(self, operand: int) -> Use:
        return Use.READ

    @cached_property
    def uses(self) -> list[Use]:
        return list(map(self.use_of, range(len(self.operands))))

    @cached_property
    def needs(self) -> dict[Node, Use]:
        """The buffers that it uses."""
        uses = list(zip(self.operands, self.uses, strict=True))
        return buffers_behind([*reversed(uses), *((each, Use.READ) for each in self.captured)])


@dataclass(eq=False, kw_only=True)
class Given(Node):
    """An argument, a constant or an empty tensor: it takes no workspace."""

    # Whether the caller has given it up, so that temporaries may have its bytes once it is dead.
    is_scratch: bool = False


def buffers_behind(uses: Iterable[tuple[Node, Use]]) -> dict[Node, Use]:
    needs: dict[Node, Use] = {}
    for node, use in uses:
        storage = node.storage
        if not isinstance(storage, Given) or storage.is_scratch:
            is_all = (
                node.bytes == storage.bytes and node.is_in_order and not isinstance(storage, Given)
            )
            needs[storage] = use if is_all and needs.get(storage, use) is use else Use.READ
    return needs


def _exposed_to_unknown_slices(nodes: Sequence[Node]) -> set[Node]:
    """Slices merge, and ops that only move elements may fold."""
    exposed: set[Node] = set()
    for node in reversed(nodes):
        exposed.update(node.captured)
        if (type(node) is Node or node in exposed) and not node.stops_slices:
            exposed.update(node.operands)
    return exposed


class Graph:
    """Nodes in program order. The results leave the block, and take no workspace.

    A result in `updates` replaces something that is still being read, so nothing else can be
    computed in its buffer first.
    """

    def __init__(
        self,
        nodes: Sequence[Node],
        results: Sequence[Node],
        updates: Iterable[Node] = (),
        *,
        is_outermost: bool = False,
    ) -> None:
        self.is_outermost = is_outermost
        self.nodes, self.results, self.updates = list(nodes), list(results), list(updates)
        for position, node in enumerate(self.nodes):
            node.position, node.users = position, []
            node.storage  # noqa: B018 - In this order the property never recurses deeply.
        for node in self.nodes:
            for operand in dict.fromkeys((*node.operands, *node.captured)):
                operand.users.append(node)
        exposed = _exposed_to_unknown_slices(self.nodes)
        for node in self.nodes:
            node.is_exposed = node in exposed

    @cached_property
    def arithmetic(self) -> int:
        return sum(node.arithmetic_per_element * prod(node.shape) for node in self.nodes)
