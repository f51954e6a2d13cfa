"""The report. The fields of these classes are the keys of its JSON form."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Literal

from pydps._mlir.diagnostics import Position
from pydps._version import __version__

SCHEMA_VERSION = 1

MoveKind = Literal["copy", "narrow", "reorder", "tile"]
NoteKind = Literal[
    "assumes-equal-sizes",
    "assumes-no-overlap",
    "copied-reference",
    "left-on-tensors",
    "marked-donation",
    "may-leak",
    "op-on-tensors",
    "pure-destination",
    "schedule-failed",
]


@dataclass(frozen=True)
class Totals:
    """Counts and bytes. An op counts once, however often it runs, and a dynamic size as 4."""

    allocs: int = 0
    copies: int = 0
    copied_bytes: int = 0
    peak_bytes: int = 0
    workspace_bytes: int = 0
    lower_bound_bytes: int = 0

    @staticmethod
    def of_module(functions: Sequence[Totals]) -> Totals:
        """The sums of the counts, and the largest memory, since each includes its callees'."""
        return Totals(
            sum(each.allocs for each in functions),
            sum(each.copies for each in functions),
            sum(each.copied_bytes for each in functions),
            max((each.peak_bytes for each in functions), default=0),
            max((each.workspace_bytes for each in functions), default=0),
            max((each.lower_bound_bytes for each in functions), default=0),
        )


@dataclass(frozen=True)
class Buffer:
    """A buffer that is live from step `start` up to `end`. A step is an op that touches memory."""

    start: int
    end: int
    bytes: int
    type: str
    position: Position | None
    # Where it lies in the workspace. None for an allocation.
    offset: int | None = None
    # The donated argument that it lies in instead.
    argument: int | None = None


@dataclass(frozen=True)
class FunctionReport:
    name: str
    signature: str
    before: Totals
    after: Totals
    buffers_before: tuple[Buffer, ...]
    buffers_after: tuple[Buffer, ...]
    # With a schedule: those that the same flags give without one.
    buffers_unscheduled: tuple[Buffer, ...] = ()


@dataclass(frozen=True)
class Decision:
    """A copy or an allocation: removed by `pattern`, or kept for `reason`."""

    kind: Literal["alloc", "copy"]
    removed: bool
    function: str
    position: Position | None
    type: str
    bytes: int
    pattern: str | None = None
    reason: str | None = None
    message: str = ""
    blocker: Position | None = None
    blocker_message: str = ""
    remedy: str = ""


@dataclass(frozen=True)
class Note:
    """Something that a caller of `function` should know."""

    kind: NoteKind
    function: str
    position: Position | None
    message: str


@dataclass(frozen=True)
class Move:
    """One thing that a schedule does."""

    kind: MoveKind
    function: str
    position: Position | None
    message: str


@dataclass(frozen=True)
class Obstacle:
    """What keeps a schedule from needing less."""

    kind: Literal["arithmetic", "needed-whole", "untileable"]
    position: Position | None
    message: str


@dataclass(frozen=True)
class Scheduling:
    # The workspace with the same flags and no schedule.
    unscheduled_bytes: int
    # An estimate of the scalar ops that it adds, as a share of the program's.
    extra_arithmetic: float
    moves: tuple[Move, ...]
    # None if a budget was met before the search had to go that far.
    obstacle: Obstacle | None


@dataclass(frozen=True)
class Report:
    """What a run did. `before` is the program once it is on buffers, before any rewrite."""

    before: Totals
    after: Totals
    functions: tuple[FunctionReport, ...]
    decisions: tuple[Decision, ...]
    notes: tuple[Note, ...]
    schedule: Scheduling | None = None

    def to_json(self) -> str:
        head = {"schema_version": SCHEMA_VERSION, "pydps_version": __version__}
        return json.dumps(head | asdict(self), indent=1) + "\n"
