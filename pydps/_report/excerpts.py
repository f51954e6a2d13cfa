"""The source text at positions, short enough for a tooltip."""

from collections.abc import Iterable

from pydps._frontends.source import Source
from pydps._mlir.diagnostics import Position

_WIDTH = 200


def read_excerpts(source: Source, positions: Iterable[Position | None]) -> dict[Position, str]:
    lines = (
        (position, source.line_at(position)) for position in dict.fromkeys(positions) if position
    )
    return {position: _around(line.encode(), position.column) for position, line in lines if line}


def _around(line: bytes, column: int) -> str:
    """The part of a long line near `column`. That counts bytes, so a cut may split a character."""
    start = column - _WIDTH // 4 if len(line) > _WIDTH and column > _WIDTH // 2 else 0
    text = line[start : start + _WIDTH].decode(errors="ignore").strip()
    return ("… " if start else "") + text + (" …" if len(line) > start + _WIDTH + 2 else "")
