"""The source text at many positions, read in one pass."""

from __future__ import annotations

import io
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

from pydps._mlir.diagnostics import Position
from pydps._source import Source

_WIDTH = 200


def read_excerpts(source: Source, positions: Iterable[Position | None]) -> dict[Position, str]:
    """`Source.line_at` would read through the weights again for each of a thousand buffers."""
    wanted: dict[int, set[Position]] = defaultdict(set)
    for position in positions:
        if position is not None and position.file == source.name and position.line > 0:
            wanted[position.line].add(position)
    is_text = source.line_at(Position(source.name, 1, 1)) is not None
    if not wanted or not is_text:
        return {}
    with open(source.name, "rb") if source.content is None else io.BytesIO(source.content) as lines:
        return {
            position: _around(line, position.column)
            for number, line in enumerate(islice(lines, max(wanted)), start=1)
            for position in wanted.get(number, ())
        }


def _around(line: bytes, column: int) -> str:
    """MLIR counts columns in bytes, so a cut may split a character."""
    start = column - _WIDTH // 4 if len(line) > _WIDTH and column > _WIDTH // 2 else 0
    text = line[start : start + _WIDTH].decode(errors="ignore").strip()
    return ("… " if start else "") + text + (" …" if len(line) > start + _WIDTH + 2 else "")
