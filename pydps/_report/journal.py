"""What the passes tell about their work. It becomes the report."""

from collections import defaultdict
from dataclasses import replace

from mlir import ir

from pydps._analysis.model.call_graph import Function
from pydps._analysis.model.order import Node
from pydps._frontends.source import Source
from pydps._mlir.ops import address_of
from pydps._report.decisions import Decisions
from pydps._report.figures import Figures
from pydps._report.values import Note, NoteKind, Report, Scheduling, Totals

_NOTES = {
    "assumes-equal-sizes": "@{function} relies on the donated argument {argument} having the "
    "sizes of result {result}",
    "assumes-no-overlap": "@{function} now relies on its written arguments overlapping no other "
    "argument or global; pass --args-may-alias if they can",
    "copied-reference": "result {result} of @{function} may have been a reference to other "
    "memory, and is now a copy",
    "left-on-tensors": "@{function} stays on tensors, since its {type} cannot become a buffer",
    "marked-donation": "the front end has marked argument {argument} of @{function} as donated; "
    "pass --donate=marked to compute in it",
    "may-leak": "@{function} does not free a buffer that it copies out or makes for a tensor, "
    "since it cannot tell who owns it or who still uses it",
    "op-on-tensors": "'{op}' stays on tensors, since pydps knows no form of it on buffers; lower "
    "it first, or the output cannot be compiled",
    "pure-destination": "argument {argument} of @{function} is only overwritten, so the result "
    "is computed in it; mark it bufferization.writable = false to keep it unchanged",
}


class Journal:
    """Collects the report, or without `is_full` just its notes. No pass depends on it."""

    def __init__(self, source: Source, *, is_full: bool) -> None:
        self._source = source
        self.decisions = Decisions(source) if is_full else None
        self.figures = Figures(source) if is_full else None
        # Those of the input, in order. Size functions come later, and are not reported.
        self.functions: list[Function] = []
        self._notes: dict[int, dict[str, Note]] = defaultdict(dict)
        self._general: list[Note] = []
        self.script = ""
        self._schedule: tuple[Scheduling, Report] | None = None

    def note(
        self,
        kind: NoteKind,
        function: Function,
        at: Node | ir.Operation | None = None,
        **details: object,
    ) -> None:
        message = _NOTES[kind].format(function=function.name, **details)
        op = at.op if isinstance(at, Node) else at or function.op
        note = Note(kind, function.name, self._source.locate(op.location), message)
        self._notes[address_of(function.op)].setdefault(message, note)

    def warn(self, kind: NoteKind, message: str) -> None:
        """A note on the whole module."""
        self._general.append(Note(kind, "", None, message))

    def note_assumption(self, function: Function, at: Node | None) -> None:
        if at:
            self.note("assumes-no-overlap", function, at)

    def record_schedule(self, script: str, summary: Scheduling, unscheduled: Report) -> None:
        self.script, self._schedule = script, (summary, unscheduled)

    def report(self) -> Report:
        notes = (n for each in self.functions for n in self._notes[address_of(each.op)].values())
        functions = tuple(map(self.figures.of, self.functions)) if self.figures else ()
        before = Totals.of_module([function.before for function in functions])
        after = Totals.of_module([function.after for function in functions])
        decisions = tuple(self.decisions.all if self.decisions else ())
        report = Report(before, after, functions, decisions, (*self._general, *notes))
        return with_schedule(report, *self._schedule) if self._schedule else report


def with_schedule(report: Report, summary: Scheduling, unscheduled: Report) -> Report:
    """`before` then means the program as it came, not the scheduled one."""
    functions = tuple(
        replace(
            new,
            before=old.before,
            buffers_before=old.buffers_before,
            buffers_unscheduled=old.buffers_after,
        )
        for new, old in zip(report.functions, unscheduled.functions, strict=False)
    )
    return replace(report, before=unscheduled.before, functions=functions, schedule=summary)
