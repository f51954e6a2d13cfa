"""The pass: searches for schedules, measures them with the real pipeline, and applies the best."""

from __future__ import annotations

from functools import cached_property
from math import isqrt
from typing import NamedTuple

from mlir import ir

from pydps._errors import Error
from pydps._mlir.building import clone_of, swap_contents
from pydps._mlir.diagnostics import format_diagnostic
from pydps._mlir.ops import ops_in
from pydps._mlir.transform import ScriptError
from pydps._passes.run import Run
from pydps._passes.schedule.apply import apply_script
from pydps._passes.schedule.draft import Draft
from pydps._passes.schedule.obstacles import what_stops
from pydps._passes.schedule.script_steps import Phase, render_script
from pydps._report.journal import with_schedule
from pydps._report.outcomes import Outcome
from pydps._report.text import in_units, over_budget
from pydps._report.values import Move, Scheduling
from pydps._scheduling.goals import roomier, smallest
from pydps._scheduling.graph import Graph
from pydps._scheduling.schedules import Schedule
from pydps._scheduling.search import Search

# The share of arithmetic that `--minimize-memory` may add, and that a budget may.
_USUAL_EXTRA, _MOST_EXTRA = 0.25, 4.0
# The search's model is believed if the real figure is within this factor of it.
_TOLERANCE = 1.1
_MOST_TRIALS = 6


class Candidate(NamedTuple):
    phases: list[Phase]
    moves: list[Move]
    schedules: dict[Graph, Schedule]
    # It holds a copy of the program that the script has run on.
    holder: ir.Module
    # What the rest of the pipeline makes of that.
    outcome: Outcome

    @property
    def bytes(self) -> int:
        return self.outcome.bytes

    @property
    def expected_bytes(self) -> int:
        return max((each.peak for each in self.schedules.values()), default=0)


def schedule(run: Run) -> bool:
    chooser, budget = _Chooser(run), run.options.memory_budget
    best = chooser.unscheduled
    if run.options.minimize_memory:
        best = chooser.least(_USUAL_EXTRA)
    if budget is not None and not best.outcome.fits(budget):
        best = chooser.within(budget)
    is_over_budget = budget is not None and not best.outcome.fits(budget)
    summary = chooser.summary(best, is_over_budget=is_over_budget)
    unscheduled = chooser.unscheduled.outcome.report
    if budget is not None and is_over_budget:
        nearest = with_schedule(best.outcome.report, summary, unscheduled)
        lines = [over_budget(nearest, budget, run.source.line_at, best.outcome.is_dynamic)]
        lines += [format_diagnostic(None, "note", chooser.failure)] if chooser.failure else []
        raise Error("\n".join(lines))
    if chooser.failure:
        run.journal.warn("schedule-failed", chooser.failure)
    run.journal.record_schedule(chooser.script_of(best), summary, unscheduled)
    if best.moves:
        swap_contents(run.module, ops_in(best.holder.body)[0])
    return bool(best.moves)


class _Chooser:
    def __init__(self, run: Run) -> None:
        self._run = run
        run.module.context.load_all_available_dialects()
        run.progress("schedule: measuring the program as it is")
        self.unscheduled = Candidate([], [], {}, *self._trial(None))
        self._best = self.unscheduled
        # Why a script could not be applied. That is a fault in the search.
        self.failure: str | None = None
        self._searches: dict[float, dict[Graph, Search]] = {}
        self._tried: dict[str, tuple[ir.Module, Outcome]] = {}

    @cached_property
    def _draft(self) -> Draft:
        return Draft(self._run)

    def least(self, extra: float) -> Candidate:
        """Where the model proves too hopeful, a less ambitious schedule may do better."""
        enough = 0
        for _ in range(_MOST_TRIALS // 2) if self.unscheduled.bytes else ():
            found = self._measured(extra, enough)
            if found.bytes <= found.expected_bytes * _TOLERANCE or not found.moves:
                break
            enough = isqrt(found.expected_bytes * min(found.bytes, self._best.bytes))
        return self._best

    def within(self, budget: int) -> Candidate:
        """The first schedule that fits, or else the smallest."""
        best_without_budget = self._best
        for extra in (_USUAL_EXTRA, _MOST_EXTRA):
            limit = budget
            for _ in range(_MOST_TRIALS):
                found = self._measured(extra, limit)
                if found.outcome.fits(budget) and self._is_allowed(found):
                    return found
                if found.expected_bytes > limit or not limit:
                    break
                limit = max(
                    min(limit, found.expected_bytes) - max(found.bytes - budget, limit // 16), 0
                )
        # The model leaves out what is live around a nested block, so it may have stopped too soon.
        # The last search starts afresh, so that the figure in a refusal is a budget that works.
        self._best, self._searches = best_without_budget, {}
        for extra in (_USUAL_EXTRA, _MOST_EXTRA):
            if self.least(extra).outcome.fits(budget):
                break
        return self._best

    def script_of(self, chosen: Candidate) -> str:
        return self._draft.script(chosen.phases) if chosen.phases else render_script([])

    def summary(self, chosen: Candidate, *, is_over_budget: bool) -> Scheduling:
        work = sum(graph.arithmetic for graph in chosen.schedules)
        extra = sum(each.extra_work for each in chosen.schedules.values())
        obstacle = None
        if chosen is self._best and self._searches:
            searches = self._searches[max(self._searches)]
            obstacle = what_stops(
                self._draft, searches, chosen.schedules, is_over_budget=is_over_budget
            )
        return Scheduling(
            unscheduled_bytes=self.unscheduled.outcome.report.after.workspace_bytes,
            extra_arithmetic=round(max(extra, 0) / max(work, 1), 4),
            moves=tuple(chosen.moves),
            obstacle=obstacle,
        )

    def _measured(self, extra: float, enough: int) -> Candidate:
        if extra not in self._searches:
            try:
                graphs = [graph for subject in self._draft.subjects for graph in subject.graphs]
            except ScriptError as error:
                self._note_failure(error)
                return self.unscheduled
            self._searches[extra] = {g: Search(g, extra * g.arithmetic) for g in graphs}
        schedules = {
            graph: roomier(search, smallest(search, enough, self._announce), enough)
            for graph, search in self._searches[extra].items()
        }
        phases, moves = self._draft.finished(schedules)
        if not moves:
            return self.unscheduled._replace(schedules=schedules)
        script = self._draft.script(phases, leaves_claims=True)
        if script not in self._tried:
            self._run.progress(f"schedule: measuring {len(moves)} moves")
            try:
                self._tried[script] = self._trial(script)
            except (ScriptError, Error) as error:
                self._note_failure(error)
                return self.unscheduled._replace(schedules=schedules, moves=moves)
        found = Candidate(phases, moves, schedules, *self._tried[script])
        if self._is_allowed(found) and found.outcome.improves_on(self._best.outcome):
            self._best = found
        return found

    def _note_failure(self, error: ScriptError | Error) -> None:
        """An `Error` is from a later pass, which has refused the scheduled program."""
        text = str(error) if isinstance(error, Error) else error.describe(self._run.source.name)
        cause = text.partition("\n")[0]
        self.failure = f"a schedule could not be applied, so a better one may exist: {cause}"

    def _is_allowed(self, found: Candidate) -> bool:
        return found.outcome.can_replace(self.unscheduled.outcome)

    def _announce(self, limit: int) -> None:
        self._run.progress(f"schedule: trying {in_units(limit)}")

    def _trial(self, script: str | None) -> tuple[ir.Module, Outcome]:
        holder = clone_of(self._run.module)
        if script:
            apply_script(script, ops_in(holder.body)[0])
        measured = clone_of(ops_in(holder.body)[0])
        return holder, self._run.measure(ops_in(measured.body)[0])
