"""What the stages tell about their work. It becomes the report."""

from __future__ import annotations

from collections.abc import Mapping

from pydps._analysis.decide import Plan
from pydps._analysis.functions import Function
from pydps._analysis.model import Model
from pydps._analysis.order import Node
from pydps._analysis.program import Program
from pydps._analysis.results import Outcome
from pydps._analysis.waste import Waste
from pydps._analysis.workspace import WorkspacePlan
from pydps._report.decisions import Decisions
from pydps._report.figures import Figures
from pydps._report.values import Note, NoteKind, Report, Totals

_NOTES = {
    "assumes-equal-sizes": "@{function} relies on the donated argument {argument} having the "
    "sizes of result {result}",
    "assumes-no-overlap": "@{function} now relies on its written arguments overlapping no other "
    "argument or global; pass --args-may-alias if they can",
    "copied-reference": "result {result} of @{function} may have been a reference to other "
    "memory, and is now a copy",
    "left-on-tensors": "@{function} stays on tensors, since its {type} cannot become a buffer",
    "may-leak": "@{function} does not free a buffer that it copies out or makes for a tensor, "
    "since it cannot tell who owns it or who still uses it",
    "pure-destination": "argument {argument} of @{function} is only overwritten, so the result "
    "is computed in it; mark it bufferization.writable = false to keep it unchanged",
}


class Journal:
    """Keeps only the notes, which is all that a plain command prints."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._notes: dict[tuple[Function, str], Note] = {}

    def note(
        self, kind: NoteKind, function: Function, at: Node | None = None, **details: object
    ) -> None:
        message = _NOTES[kind].format(function=function.name, **details)
        position = self._program.locate((at.op if at else function.op).location)
        self._notes.setdefault((function, message), Note(kind, function.name, position, message))

    def record_results(self, outcomes: Mapping[Function, Outcome]) -> None:
        for function, outcome in outcomes.items():
            for result in outcome.copied_references:
                self.note("copied-reference", function, result=result)
            if outcome.copies_unknown_buffers:
                self.note("may-leak", function)
            for result in outcome.unproved_donations:
                argument = outcome.donated[result]
                self.note("assumes-equal-sizes", function, result=result, argument=argument)

    def record_assumption(self, model: Model, node: Node | None) -> None:
        if node:
            self.note("assumes-no-overlap", model.function, node)

    def record_input(self, models: Mapping[Function, Model]) -> None: ...

    def record_plan(self, plan: Plan) -> None: ...

    def record_waste(self, model: Model, waste: Waste) -> None: ...

    def record_kept_copies(self, plans: Mapping[Function, Plan]) -> None: ...

    def record_workspace(self, model: Model, plan: WorkspacePlan) -> None: ...

    def record_output(self, models: Mapping[Function, Model]) -> None: ...

    def report(self) -> Report:
        order = {function: number for number, function in enumerate(self._program.functions)}
        notes = (self._notes[key] for key in sorted(self._notes, key=lambda key: order[key[0]]))
        return Report(Totals(), Totals(), (), (), tuple(notes))


class FullJournal(Journal):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._decisions, self._figures = Decisions(program), Figures(program)

    def record_results(self, outcomes: Mapping[Function, Outcome]) -> None:
        super().record_results(outcomes)
        self._decisions.record_results(outcomes)

    def record_input(self, models: Mapping[Function, Model]) -> None:
        self._figures.record_input(models)

    def record_plan(self, plan: Plan) -> None:
        self._decisions.record_plan(plan)

    def record_waste(self, model: Model, waste: Waste) -> None:
        self._decisions.record_waste(model, waste)

    def record_kept_copies(self, plans: Mapping[Function, Plan]) -> None:
        self._decisions.record_kept_copies(plans)

    def record_workspace(self, model: Model, plan: WorkspacePlan) -> None:
        self._figures.record_workspace(model, plan)
        self._decisions.record_workspace(model, plan)

    def record_output(self, models: Mapping[Function, Model]) -> None:
        self._figures.record_output(models)
        self._decisions.record_kept_allocations(models)

    def report(self) -> Report:
        functions = tuple(self._figures.of(f) for f in self._program.functions if f.has_body)
        before = Totals.of_module([function.before for function in functions])
        after = Totals.of_module([function.after for function in functions])
        return Report(before, after, functions, tuple(self._decisions.all), super().report().notes)
