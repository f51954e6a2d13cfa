"""Source positions, and messages in MLIR's `file:line:col: severity:` form."""

from collections.abc import Callable
from dataclasses import dataclass

from mlir import ir

_EXCERPT_WIDTH = 160


@dataclass(frozen=True)
class Position:
    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


LineReader = Callable[[Position], "str | None"]


def position_of(location: ir.Location) -> Position | None:
    """The first file position in a location, which may be named, fused or a call site."""
    pending = [location]
    while pending:
        location = pending.pop()
        if location.is_a_file():
            return Position(location.filename, location.start_line, location.start_col)
        if location.is_a_name():
            pending.append(location.child_loc)
        elif location.is_a_callsite():
            pending += [location.caller, location.callee]
        elif location.is_a_fused():
            pending += reversed(location.locations)
    return None


def printable(text: str) -> str:
    """`text` with the control characters that could steer a terminal replaced."""
    return "".join(char if char.isprintable() or char == "\n" else " " for char in text)


def format_diagnostic(
    position: Position | None, severity: str, message: str, line: str | None = None
) -> str:
    """One message, followed by its source `line` and a caret if that is given."""
    head = f"{position}: {severity}: {message}" if position else f"{severity}: {message}"
    if position is None or line is None:
        return printable(head)
    # MLIR counts columns in bytes.
    caret = len(line.encode()[: max(position.column - 1, 0)].decode(errors="ignore"))
    start = max(0, caret - _EXCERPT_WIDTH // 2) if len(line) > _EXCERPT_WIDTH else 0
    excerpt = line[start : start + _EXCERPT_WIDTH]
    if start + _EXCERPT_WIDTH < len(line):
        excerpt += " ..."
    return printable(f"{head}\n{excerpt}\n{' ' * (caret - start)}^")
