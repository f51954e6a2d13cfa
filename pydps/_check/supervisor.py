"""Starts children until every function has a verdict, and turns their deaths into verdicts."""

from collections.abc import Callable

from pydps._check.child import Death, Send, run_in_child
from pydps._check.inputs import DOMAINS
from pydps._check.trial import ORIGINAL, REWRITTEN
from pydps._check.verdicts import CheckResult, FunctionResult, Verdict
from pydps._check.worker import (
    Entries,
    Job,
    Lessons,
    Step,
    TooManyTemporaries,
    Worker,
    shared_context,
)
from pydps._errors import InternalError

Progress = Callable[[str], None]


class Supervisor:
    def __init__(self, job: Job, progress: Progress) -> None:
        self._job, self._progress = job, progress
        self._names: list[str] | None = None
        self._results: dict[str, FunctionResult] = {}
        self._step: Step | None = None
        self._lessons = Lessons()
        self._gave_up = False

    def run(self) -> CheckResult:
        shared_context(self._job.options.allow_unregistered_dialect)
        while self._names is None or self._pending():
            self._step, self._gave_up = None, False
            if death := run_in_child(self._work, self._receive, self._job.timeout):
                self._blame(death)
        return CheckResult(tuple(self._results[name] for name in self._names))

    def _pending(self) -> list[str]:
        return [name for name in self._names or () if name not in self._results]

    def _work(self, send: Send) -> None:
        worker = Worker(self._job, send, self._lessons)
        if self._names is None:
            self._names = worker.entries()
            send(Entries(self._names))
        worker.check(self._pending(), self._lessons.compile_together)

    def _receive(self, message: object) -> None:
        if isinstance(message, Entries):
            self._names = message.names
        elif isinstance(message, FunctionResult):
            self._results[message.name] = message
        elif isinstance(message, TooManyTemporaries):
            self._gave_up = True
        elif isinstance(message, Step):
            self._step = message
            doing = f"@{message.names[0]}: running" if message.run else "compiling"
            count = f"[{len(self._results) + 1}/{len(self._names or ())}]"
            self._progress(f"{count} {doing} {message.side}")

    def _blame(self, death: Death) -> None:
        step = self._step
        if step is None:
            raise InternalError(f"error: reading the programs {death.how}")
        verdict: Verdict = "unchecked"
        if len(step.names) > 1:
            self._lessons.compile_together = False
            return
        if step.side == ORIGINAL and step.domain != DOMAINS[-1] and death.aborted:
            # Exported networks assert that a variance is positive, and an index in range.
            self._lessons.domains_left[step.names[0]] = DOMAINS[DOMAINS.index(step.domain) + 1 :]
            return
        if self._gave_up:
            detail = f"the tensors of {step.side} take too much memory"
        elif not step.run:
            detail = f"compiling {step.side} {death.how}"
        else:
            detail = f"{step.side} {death.how} ({step.run})"
            if step.side == REWRITTEN and not death.timed_out:
                verdict = "differs"
        self._results[step.names[0]] = FunctionResult(step.names[0], verdict, detail)
