"""The short, seeded run of the generator."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

import pydps

from . import properties
from .__main__ import main
from .compiled import examine_compiled
from .networks.properties import examine_network
from .programs import FAMILIES, NETWORKS, Program, generate
from .properties import (
    Finding,
    examine,
    examine_generator,
    examine_on_tensors,
    examine_with_library,
)

PROGRAMS_PER_FAMILY = 25


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.long
def test_rewriting_keeps_behavior_and_is_stable(
    family: str, capsys: pytest.CaptureFixture[str], record_property: Callable[[str, int], None]
) -> None:
    counts: Counter[str] = Counter()

    # Hypothesis draws whole seeds. Drawing each choice gives many near-copies of few programs.
    @seed(0)
    @settings(
        max_examples=PROGRAMS_PER_FAMILY,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.randoms(use_true_random=True))
    def holds(random: Random) -> None:
        program = generate(random, family)
        finding = examine(program)
        counts.update({"programs": 1, **finding.counts})
        assert not finding.failure, f"{finding.failure}: {finding.detail}\n{program}"

    holds()
    for label, number in counts.items():
        record_property(label, number)
    with capsys.disabled():
        print(f"\n{family}: " + ", ".join(f"{number} {label}" for label, number in counts.items()))
    assert counts["copy removed"] >= PROGRAMS_PER_FAMILY // 5
    assert counts["copy refused"] >= PROGRAMS_PER_FAMILY // 5


@pytest.mark.parametrize("family", FAMILIES)
def test_generated_programs_are_well_defined(family: str) -> None:
    for number in range(5):
        program = generate(Random(number), family)
        finding = examine_generator(program)
        assert not finding.failure, f"{finding.detail}\n{program}"


@pytest.mark.parametrize("route", [examine_on_tensors, examine_with_library])
def test_the_routes_through_stock_mlir_opt(route: Callable[[Program], Finding]) -> None:
    for number in range(6):
        program = generate(Random(number), "tensors")
        finding = route(program)
        assert not finding.failure, f"{finding.detail}\n{program}"


def test_the_library_removes_some_copies_to_arguments_and_keeps_others() -> None:
    removed = 0
    for number in range(12):
        program = generate(Random(number), "copy_out")
        finding = examine_with_library(program)
        assert not finding.failure, f"{finding.detail}\n{program}"
        removed += finding.counts["copy removed"]
    assert 3 <= removed <= 9


def test_the_oracle_notices_a_wrong_value() -> None:
    programs = (generate(Random(number), "tensors") for number in range(20))
    disagreements = [
        program.oracle.disagreement(wrong)
        for program in programs
        if (wrong := pydps.optimize(program.text).ir.replace("arith.addf", "arith.subf"))
        and "arith.subf" in wrong
    ]
    assert any(each and "NumPy gives" in each for each in disagreements)


def test_the_long_run_saves_failures_and_outlives_crashes(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setitem(vars(pydps), "optimize", lambda *_, **__: os.abort())
    monkeypatch.setattr(properties, "warm_up", lambda: None)
    result = CliRunner().invoke(main, ["--programs", "3", "--failures", str(tmp_path)])
    saved = [path.read_text() for path in tmp_path.glob("rewrite-fails/*.mlir")]
    assert result.exit_code == 1
    assert len(saved) == 3
    assert all(text.startswith("// flags:") and "SIGABRT" in text for text in saved)


@pytest.mark.long
def test_scheduled_networks_keep_their_results() -> None:
    scheduled = 0
    for number in range(8):
        program = generate(Random(number), NETWORKS)
        finding = examine_network(program)
        assert not finding.failure, f"{finding.failure}: {finding.detail}\n{program}"
        scheduled += finding.counts["scheduled"]
    assert scheduled >= 4


@pytest.mark.long
def test_compiled_programs_do_what_plain_loops_do() -> None:
    objects = 0
    for number, family in enumerate((*FAMILIES, NETWORKS) * 2):
        program = generate(Random(number), family)
        finding = examine_compiled(program)
        assert not finding.failure, f"{finding.failure}: {finding.detail}\n{program}"
        objects += finding.counts["object ran"]
    assert objects >= 6
