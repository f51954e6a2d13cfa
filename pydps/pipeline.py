"""The stages of a run, in order. This module is not part of the public interface.

Transform scripts bring the program onto buffers. Python then proves where each allocation may
live, and marks it. PDLL patterns, applied by the transform interpreter, do the rewriting.
"""

from __future__ import annotations

from pydps._analysis.decide import Plan
from pydps._analysis.functions import Function
from pydps._analysis.model import Model
from pydps._analysis.program import Program
from pydps._mlir.diagnostics import position_of
from pydps._mlir.scripts import Script
from pydps._mlir.transform import run_script
from pydps._options import ALLOC_TO_ARG
from pydps._report import Report
from pydps._report.journal import FullJournal, Journal
from pydps._run import Run
from pydps._stages.bufferize import bufferize
from pydps._stages.bufferize.global_tensors import lower_global_tensors
from pydps._stages.bufferize.respellings import unmask_writes
from pydps._stages.bufferize.wrapped_buffers import settle_wrapped_buffers
from pydps._stages.buffers import erase_tags
from pydps._stages.free_guards import decide_free_guards
from pydps._stages.frees import plan_frees
from pydps._stages.llvm_claims import drop_claims_not_to_read
from pydps._stages.lower import lower
from pydps._stages.marks import Marks, strip_marks
from pydps._stages.out_params import add_out_params
from pydps._stages.ownership import assign_ownership
from pydps._stages.respell import respell_temporaries
from pydps._stages.returned_buffers import free_undecided_results
from pydps._stages.rounds import place_allocations
from pydps._stages.survey import survey_functions
from pydps._stages.workspace import add_workspaces, delay_initializers, split_all_lives


def rewrite(run: Run) -> Report:
    """Rewrite the module in place. If this raises, the module is of no further use."""
    module, options = run.module, run.options
    strip_marks(module)
    if options.pdll:
        from pydps._stages.user_pdll import apply_user_pdll  # Few runs need it, or Jinja.

        with run.stage("user patterns"):
            apply_user_pdll(module, options.pdll)
    if options.emit != "tensor":
        with run.stage("lower globals", changes_ir=False):
            lower_global_tensors(module)
    program = Program(module, options, run.source.locate)
    journal = FullJournal(program) if run.is_reported else Journal(program)
    if options.emit == "tensor":
        with run.stage("tensor destinations"):
            _stay_on_tensors(program, journal)
    else:
        _bring_onto_buffers(run, program, journal)
        _mark(run, program, journal)
    report = journal.report()
    if options.emit == "memref" and program.ledger.retired:
        with run.stage("apply patterns"):
            run_script(Script("apply_marked", patterns=options.patterns), module)
    with run.stage("verify", changes_ir=False):
        run.verify()
    return report


def _stay_on_tensors(program: Program, journal: Journal) -> None:
    from pydps._stages.tensor_destinations import add_tensor_destinations  # Rare, and large.

    lower(program, survey_functions(program, journal))
    functions = {(f.name, position_of(f.op.location)): f for f in program.functions}
    for found in add_tensor_destinations(program.module):
        function = functions[found.function, found.position]
        journal.note("pure-destination", function, argument=found.argument)


def _bring_onto_buffers(run: Run, program: Program, journal: Journal) -> None:
    with run.stage("lower"):
        respell_temporaries(program)
        surveys = survey_functions(program, journal)
        unmask_writes(surveys)
        for function, argument in assign_ownership(program):
            journal.note("pure-destination", function, argument=argument)
        settle_wrapped_buffers(program, surveys)
        lower(program, surveys)
    with run.stage("bufferize"):
        bufferize(program, surveys)


def _mark(run: Run, program: Program, journal: Journal) -> None:
    with run.stage("add out-params"):
        models = program.scan_all()
        journal.record_input(models)
        while [model for model in models.values() if decide_free_guards(model)]:
            models = program.scan_all()
        if _change_signatures(program, journal, models):
            models = program.scan_all()
    with run.stage("place allocations"):
        plans = place_allocations(program, journal, models)
        # A size may have become provable. If a second run would find that, this one must.
        while _change_signatures(program, journal, _models_of(plans)):
            plans = place_allocations(program, journal, program.scan_all())
        if _forget_spare_arguments(program):
            plans = place_allocations(program, journal, program.scan_all())
        for shorten_lives in (split_all_lives, delay_initializers) if run.options.workspace else ():
            if shorten_lives(program, plans):
                plans = place_allocations(program, journal, program.scan_all())
        journal.record_kept_copies(plans)
        models = _models_of(plans)
    if run.options.workspace:
        with run.stage("plan workspace"):
            add_workspaces(program, models, journal)
            models = program.scan_all()
    with run.stage("plan frees"):
        journal.record_output(models)
        for model in models.values():
            for node in free_undecided_results(program.ledger, model):
                journal.note("may-leak", model.function, node)
        erase_tags(program.ledger)
        drop_claims_not_to_read(models)
        for model in models.values():
            for node in plan_frees(model, Marks(program.ledger)):
                journal.note("may-leak", model.function, node)


def _change_signatures(program: Program, journal: Journal, models: dict[Function, Model]) -> bool:
    if ALLOC_TO_ARG not in program.options.patterns:
        return False
    outcomes = add_out_params(program, models)
    journal.record_results(outcomes)
    return any(outcome.changes_signature for outcome in outcomes.values())


def _forget_spare_arguments(program: Program) -> bool:
    """From now on, callers see what a callee does to a writable argument, not what it might do."""
    callees = [each for each in program.functions if each.is_called and each.clobberable]
    for callee in callees:
        callee.clobberable = set()
    return bool(callees)


def _models_of(plans: dict[Function, Plan]) -> dict[Function, Model]:
    return {function: plan.setting.model for function, plan in plans.items()}
