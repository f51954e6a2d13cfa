"""How much a group saves if its result takes the place of the finished rows of an input."""

from collections.abc import Sequence

from pydps._scheduling.graph import Given, Node
from pydps._scheduling.groups import Tile
from pydps._scheduling.kinds import Pad
from pydps._scheduling.windows import Span


def saving(result: Tile, source: Node, tiles: Sequence[Tile], *, has_one_loop: bool) -> int:
    """`tiles` are all that the loop reads of `source`."""
    written, spans = _outermost_span(result), [_outermost_span(tile) for tile in tiles]
    read = [span for span in spans if span]
    is_whole = source.is_in_order and source.bytes == source.storage.bytes
    if not (written and is_whole and read and len(read) == len(spans)):
        return 0
    root, size, is_lent = result.node, source.bytes, isinstance(source.storage, Given)
    # A pad has taken its rows before the result's are written.
    is_taken_first = is_lent and has_one_loop and all(isinstance(n, Pad) for n in source.users)
    lead = max(_lead(root, written, source, span, is_taken_first) for span in read)
    if is_lent and (lead > 0 or root.bytes > size):
        return 0  # Nothing can start below an argument.
    return max(size + root.bytes - max(size + max(lead, 0), root.bytes), 0)


def _outermost_span(tile: Tile) -> Span | None:
    """Its span on the first axis that is longer than 1, if that moves with the outer loop."""
    spans = (span for span, size in zip(tile.window, tile.node.shape, strict=True) if size > 1)
    span = next(spans, None)
    return span if span and span.loop == 0 and not tile.node.dynamic else None


def _lead(root: Node, written: Span, source: Node, read: Span, is_taken_first: bool) -> int:
    """How many bytes the written rows run ahead of the rows that are still to be read."""
    rows = (node.bytes // next(size for size in node.shape if size > 1) for node in (root, source))
    written_row, read_row = rows
    last = max(written.trips - 1 - is_taken_first, 0)
    return max(
        written.bounds(n)[1] * written_row - read.bounds(n + is_taken_first)[0] * read_row
        for n in {0, min(1, last), last}
    )
