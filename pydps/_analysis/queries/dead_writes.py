"""Whether anything can see what a write leaves."""

from bisect import bisect_left

from pydps._analysis.model.storage import Access, Kind, Storage, node_position
from pydps._analysis.model.subsets import are_disjoint, covers
from pydps._analysis.model.summaries import Overlap
from pydps._analysis.ops.effects import CERTAIN, FREE, KILL, READ
from pydps._analysis.queries.overlap import Overlaps
from pydps._convention import LENT
from pydps._mlir.ops import uses_of

_MAX_LOOKAHEAD = 64


def chance_of_being_read(overlaps: Overlaps, write: Access) -> Overlap:
    """Whether what `write` leaves may be read before it is overwritten, or its buffer dies."""
    storage, node = write.storage, write.node
    if storage.kind is Kind.ALIAS or overlaps.model.repeats(storage):
        return Overlap.MAYBE
    if overlaps.model.is_tagged(storage, LENT) and _holds_temporaries(storage):
        return Overlap.MAYBE  # They overwrite it, but a second run is to change nothing.
    start = bisect_left(storage.accesses, node.position, key=node_position)
    following = storage.accesses[start : start + _MAX_LOOKAHEAD]
    overwritten_at = None
    for access in following:
        if overwritten_at is not None and access.node.position > overwritten_at:
            break
        if access.node is node or (access.effect == FREE and storage.is_temporary):
            continue
        if not node.scope.contains(access.node):
            return Overlap.MAYBE
        if access.effect & READ and not are_disjoint(access.subset, write.subset):
            return Overlap.MAYBE
        is_certain = access.effect & (CERTAIN | KILL) and access.is_exact
        if is_certain and access.node.scope is node.scope and covers(access.subset, write.subset):
            overwritten_at, end = access.node.position, access.node.end
    else:
        if len(following) == _MAX_LOOKAHEAD:
            return Overlap.MAYBE
    if overwritten_at is None:
        is_private = storage.is_temporary and not storage.why_fixed
        dies_here = is_private and storage.birth is not None and storage.birth.scope is node.scope
        return Overlap.NEVER if dies_here else Overlap.MAYBE
    return overlaps.touched(storage, READ, node.position, end)


def _holds_temporaries(argument: Storage) -> bool:
    return any(user.name == "memref.reinterpret_cast" for user, _ in uses_of(argument.view.value))
