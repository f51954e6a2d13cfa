"""What a call may do, as far as its caller can tell. A scan reads a call from such a summary."""

from collections.abc import Hashable, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from pydps._analysis.model.symbolic import Atom, Expr, leaves_of


class Use(NamedTuple):
    """What a call does with one buffer that its caller can see."""

    effect: int
    captures: bool = False
    needs_identity: bool = False
    # The alignment that it relies on; 0 for none.
    alignment: int = 0


class Returned(NamedTuple):
    """What is known of one result of a function, over all paths."""

    # The keys of the caller's storage that it may be part of.
    shared: frozenset[Hashable] = frozenset()
    # Numbers for the callee's allocations that it may be part of.
    fresh: frozenset[int] = frozenset()
    is_captured: bool = False
    whole_argument: int | None = None
    # A buffer's sizes or a scalar's value, in terms of the arguments; None where there is none.
    numbers: tuple[Expr | None, ...] = ()
    is_window: bool = False
    may_repeat: bool = False
    # The most that any of the allocations asks for.
    alignment: int = 1
    # It may be poison, or freed already.
    may_be_absent: bool = False


class Summary(NamedTuple):
    uses: Mapping[Hashable, Use]
    results: tuple[Returned, ...]
    # It may not return.
    may_stop: bool = False
    # The names of the ops whose work may still be going on when it returns.
    tasks: frozenset[str] = frozenset()
    may_synchronize: bool = False

    def is_fresh(self, number: int) -> bool:
        """Whether that result is a new allocation to which nothing else leads."""
        result = self.results[number]
        others = (other for n, other in enumerate(self.results) if n != number)
        return (
            bool(result.fresh)
            and not (result.shared or result.is_captured)
            and all(result.fresh.isdisjoint(other.fresh) for other in others)
        )


class Overlap(IntEnum):
    """Whether two buffers can share bytes."""

    NEVER = 0
    ASSUMED_NOT = 1  # Only a caller outside the module could make them overlap.
    MAYBE = 2


# The size of a recursive call's result before any summary gives it. It agrees with every size.
UNSETTLED = object()
PENDING = Atom(value=UNSETTLED).expr


def agreed(exprs: Sequence[Expr]) -> Expr | None:
    """The one value that all paths give, or None if they differ."""
    settled = {expr for expr in exprs if UNSETTLED not in leaves_of(expr)}
    if len(settled) == 1:
        return settled.pop()
    return None if settled or not exprs else PENDING
