"""Takes a module through the pipeline: whose turn it is, who watches, and how failures are told."""

import gc
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import NamedTuple

from mlir import ir

from pydps._analysis.ops.annotations import DONE
from pydps._errors import Error, InternalError
from pydps._frontends.source import Source
from pydps._mlir.building import clone_of
from pydps._mlir.ops import ops_in
from pydps._mlir.transform import ScriptError
from pydps._options import Options
from pydps._passes.edits.annotate import annotate
from pydps._passes.run import Changes, Pass, Run
from pydps._report.advice import with_tried_advice
from pydps._report.journal import Journal
from pydps._report.outcomes import Outcome
from pydps._report.text import unmet_requirements
from pydps._report.values import Report
from pydps.pipeline import run_pipeline

# Wraps each pass, by name.
Watcher = Callable[[str], AbstractContextManager[object]]


class Rewritten(NamedTuple):
    report: Report
    # The transform script of the schedule, if one was asked for.
    script: str


def rewrite(
    module: ir.Operation,
    options: Options,
    source: Source,
    *,
    is_reported: bool = True,
    watcher: Watcher = nullcontext,
    on_change: Callable[[str], None] = lambda name: None,
    progress: Callable[[str], None] = lambda text: None,
) -> Rewritten:
    """Rewrite the module in place. If this raises, the module is of no further use.

    Unless `is_reported`, the report has only its notes, which saves a tenth of the time.
    """
    options = options.with_default_shapes(source.stored_shapes)
    run = new_run(module, options, source, is_reported=is_reported)
    run.progress = progress
    # What advice is tried on. A schedule is searched for only once.
    start: list[ir.Module] = []

    def watched_turn(each: Pass) -> bool:
        if has_changed := take_turn(run, each, watcher):
            on_change(each.name)
        if is_reported and options.is_scheduled and each.name == "schedule":
            start.append(clone_of(module))
        return has_changed

    with _without_garbage_collection(), module.context, module.location:
        start += [clone_of(module)] if is_reported and not options.is_scheduled else []
        report = _report_of(run, watched_turn)
        if start and run.journal.decisions:
            with watcher("try advice"):
                trial = partial(_trial_report, start[0], source)
                rest = options.once_scheduled() if options.is_scheduled else options
                report = with_tried_advice(report, run.journal.decisions.advice, rest, trial)
    if unmet := unmet_requirements(report, options.require, source.line_at):
        raise Error(unmet)
    return Rewritten(report, run.journal.script)


def new_run(module: ir.Operation, options: Options, source: Source, *, is_reported: bool) -> Run:
    measure = partial(_measured, options.once_scheduled(), source)
    return Run(module, options, source, Journal(source, is_full=is_reported), measure)


def _measured(options: Options, source: Source, module: ir.Operation) -> Outcome:
    run = new_run(module, options, source, is_reported=True)
    run_pipeline(partial(take_turn, run), last="record output")
    outcome = Outcome.of(run.journal)
    run.forget(Changes.ANYTHING)
    return outcome


def _report_of(run: Run, turn: Callable[[Pass], bool]) -> Report:
    run_pipeline(turn)
    report = run.journal.report()
    run.forget(Changes.ANYTHING)  # One collection can then free it all.
    return report


def _trial_report(original: ir.Module, source: Source, options: Options) -> Report | None:
    """What the pipeline would make of the input with other options; None if it refuses them."""
    copy = clone_of(ops_in(original.body)[0])
    run = new_run(ops_in(copy.body)[0], options, source, is_reported=True)
    try:
        return _report_of(run, partial(take_turn, run))
    except InternalError:
        raise
    except Error:
        return None


def take_turn(run: Run, each: Pass, watcher: Watcher = nullcontext) -> bool:
    """Run the pass if it is due. If it changes the IR, drop what was worked out from that."""
    done = f"{DONE}.{each.name.replace(' ', '_').replace('-', '_')}"
    if not each.is_wanted(run.options) or done in run.module.attributes:
        return False
    with watcher(each.name):
        try:
            changed = each.apply(run)
        except ScriptError as error:
            raise Error(error.describe(run.source.name)) from None
        except Error:
            raise
        except Exception as error:
            raise InternalError(
                f"error: pydps failed in the stage '{each.name}': {error!r}"
            ) from error
    if each.once:
        annotate(run.module, done)
    if changed:
        run.forget(each.changes, changed)
    return bool(changed)


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """A model is many small objects that all stay alive; searching them for garbage is futile."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()
