"""Scans, decides and marks, until nothing more is found.

Decisions merge in the model, so one round takes a chain of any length. Another round is needed only
where a change of a different kind has opened the way.
"""

from __future__ import annotations

from pydps._analysis.carriers import plan_joins
from pydps._analysis.decide import Plan, decide
from pydps._analysis.functions import Function
from pydps._analysis.lives import lives_with_a_home
from pydps._analysis.model import Kind, Model
from pydps._analysis.program import Program
from pydps._analysis.waste import find_waste
from pydps._errors import InternalError
from pydps._report.journal import Journal
from pydps._stages.frees import plan_frees
from pydps._stages.joins import apply_join_plan, release_owners
from pydps._stages.marks import Marks
from pydps._stages.place import apply_plan, remove_waste
from pydps._stages.split_lives import split_lives

_MAX_ROUNDS = 1000


def place_allocations(
    program: Program, journal: Journal, models: dict[Function, Model]
) -> dict[Function, Plan]:
    """Returns the last plans, which change nothing and say why."""
    for _ in range(_MAX_ROUNDS):
        plans = {function: _improve(program, model, journal) for function, model in models.items()}
        final = {function: plan for function, plan in plans.items() if plan}
        if len(final) == len(plans):
            return final
        models = program.scan_all()
    raise InternalError(f"error: the rewrites did not settle in {_MAX_ROUNDS} rounds")


def _improve(program: Program, model: Model, journal: Journal) -> Plan | None:
    """Make the first kind of change that applies. If there is none, return the plan."""
    marks = Marks(program.ledger)
    if joins := plan_joins(model, program.ledger, program.options):
        journal.record_assumption(model, joins.assumption)
        apply_join_plan(joins, marks)
        return None
    plan = decide(model, program.options, program.ledger)
    if plan.placements or plan.idle:
        journal.record_plan(plan)
        journal.record_assumption(model, plan.assumption)
        apply_plan(plan, marks)
    elif waste := find_waste(plan, program.ledger):
        journal.record_waste(model, waste)
        journal.record_assumption(model, plan.assumption)
        remove_waste(waste, marks)
    elif lives := lives_with_a_home(plan):
        split_lives(lives, marks)
    elif owners := [c for c in model.carriers if c.views[0].storage.kind is Kind.RECEIVED]:
        plan_frees(model, marks)
        release_owners(owners, program.ledger)
    else:
        return plan
    return None
