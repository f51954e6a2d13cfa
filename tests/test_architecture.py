"""What docs/architecture.md says is never so, or only so."""

import re
from collections import Counter
from pathlib import Path
from random import Random

import pytest

import pydps
from pydps._analysis.ops.marks import is_marked
from pydps._analysis.placement.copy_nests import find_copy_nests
from pydps._analysis.placement.join_plans import plan_joins
from pydps._analysis.placement.legality import judge
from pydps._analysis.placement.proposal import proposals_for
from pydps._analysis.placement.result_plans import decide_results
from pydps._analysis.placement.tiles import tiles_of
from pydps._analysis.placement.waste import find_waste
from pydps._analysis.placement.workspace_plans import plan_workspaces
from pydps._driver import new_run, take_turn
from pydps._frontends.source import new_context, read_source
from pydps._mlir.ops import address_of, nested_ops
from pydps._options import Options
from pydps._passes.run import Changes
from pydps.pipeline import LOOP, run_pipeline

from .fuzz.programs import FAMILIES, generate
from .passes import PASSES

ROOT = Path(__file__).parent.parent
PROGRAMS = [generate(Random(number), FAMILIES[number % len(FAMILIES)]) for number in range(12)]
each_program = pytest.mark.parametrize("program", PROGRAMS)


def watch(program, turn):
    """Take the program through the pipeline, with `turn` in place of `take_turn`."""
    source = read_source(program.text)
    module = source.parse(new_context()).operation
    run = new_run(module, Options.from_keywords(program.options), source, is_reported=True)
    with module.context, module.location:
        run_pipeline(lambda each: turn(run, each))


@each_program
def test_the_analysis_never_changes_the_ir(program):
    def turn(run, each):
        if each is LOOP[0]:
            before, models = str(run.module), run.program.models
            decide_results(models)
            for model in models.values():
                plan_workspaces(model, run.options)
                list(find_copy_nests(model, run.options))
                for storage in model.temporaries():
                    tiles_of(model, storage, run.options)
                plan_joins(model, run.options)
            run.forget(Changes.OPS)
            for plan in run.settled_plans:
                find_waste(plan)
            assert str(run.module) == before
            run.forget(Changes.OPS)
        return take_turn(run, each)

    watch(program, turn)


def facts_of(model):
    accesses = [(a.node, a.effect, a.subset) for each in model.storages for a in each.accesses]
    storages = [(each.kind, each.home, each.birth, each.alignment) for each in model.storages]
    return accesses, storages, [(view.place, view.layout) for view in model.views.values()]


@each_program
def test_the_conditions_only_answer(program):
    def turn(run, each):
        for plan in run.settled_plans if each is PASSES["record kept copies"] else ():
            before = facts_of(plan.context.model)
            for copy, _ in plan.kept:
                for proposal in proposals_for(plan.context, copy.source, copy.target):
                    judge(proposal)
            find_waste(plan)
            assert facts_of(plan.context.model) == before
        return take_turn(run, each)

    watch(program, turn)


@each_program
def test_no_model_outlives_a_change_to_its_function(program):
    def ops_of(root):
        return [(address_of(op), list(op.operands), is_marked(op)) for op in nested_ops(root)]

    def turn(run, each):
        if each not in LOOP:
            return take_turn(run, each)
        before = {model: ops_of(function.op) for function, model in run.program.models.items()}
        has_changed = take_turn(run, each)
        for function, model in run.program.models.items():
            assert model not in before or before[model] == ops_of(function.op), each.name
        return has_changed

    watch(program, turn)


@pytest.mark.parametrize("program", [each for each in PROGRAMS if "tensor<" not in each.text])
def test_only_pdll_removes_an_allocation_or_a_copy_of_the_program(program):
    def traffic(text):
        return Counter(re.findall(r"memref\.alloca?\(|memref\.copy|linalg\.copy", text))

    marked = pydps.optimize(program.text, **program.options, emit="marked").ir
    assert traffic(marked) >= traffic(program.text)


@each_program
def test_no_annotation_is_trusted_or_left(program):
    forged = program.text.replace("memref.alloc() :", "memref.alloc() {pydps.tmp.introduced} :")
    optimized = pydps.optimize(forged, **program.options, emit="marked")
    assert "pydps.tmp" not in optimized.ir
    assert optimized.report.before == pydps.optimize(program.text, **program.options).report.before


def test_files_share_a_name_only_if_they_play_the_same_role():
    names = Counter(path.stem for path in (ROOT / "pydps").rglob("*.py"))
    # The checker lowers global tensors too, by itself.
    assert {name for name, count in names.items() if count > 1} == {"__init__", "global_tensors"}
