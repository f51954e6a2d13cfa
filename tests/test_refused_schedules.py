"""What a user gets when MLIR cannot apply the script that the scheduler wrote."""

from pathlib import Path

import pytest

import pydps
from pydps._mlir.transform import ScriptError
from pydps._passes.schedule import choose

LENET = (Path(__file__).parent.parent / "benchmarks" / "corpus" / "lenet.mlir").read_text()
REFUSAL = "a schedule could not be applied, so a better one may exist: .*no such op"


@pytest.fixture(autouse=True)
def refuse_every_script(monkeypatch):
    def refuse(_script, _module):
        raise ScriptError("no such op")

    monkeypatch.setattr(choose, "apply_script", refuse)


def test_the_program_stays_unscheduled_and_a_note_says_why():
    result = pydps.optimize(LENET, minimize_memory=True)
    assert result.ir == pydps.optimize(LENET, workspace=True).ir
    (note,) = (each for each in result.report.notes if each.kind == "schedule-failed")
    assert note.message.endswith("no such op")


def test_a_missed_budget_says_why():
    with pytest.raises(pydps.Error, match=f"(?s)no schedule fits.*note: {REFUSAL}"):
        pydps.optimize(LENET, memory_budget=4096)
