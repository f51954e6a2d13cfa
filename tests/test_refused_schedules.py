"""What a user gets when MLIR cannot apply the script that the scheduler wrote."""

from pathlib import Path

import pytest

import pydps
from pydps._mlir.transform import ScriptError
from pydps._passes.schedule import choose, draft

CORPUS = Path(__file__).parent.parent / "benchmarks" / "corpus"
LENET = (CORPUS / "lenet.mlir").read_text()
# Its script is refused before the search, when it is lowered.
IN_TOSA = (CORPUS / "mobilenet_v1_tosa.mlir").read_text()
EITHER = pytest.mark.parametrize("network", [LENET, IN_TOSA], ids=["linalg", "tosa"])
REFUSAL = "a schedule could not be applied, so a better one may exist: .*no such op"


@pytest.fixture(autouse=True)
def refuse_every_script(monkeypatch):
    def refuse(_script, _module):
        raise ScriptError("no such op")

    monkeypatch.setattr(choose, "apply_script", refuse)
    monkeypatch.setattr(draft, "apply_script", refuse)


@EITHER
def test_the_program_stays_unscheduled_and_a_note_says_why(network):
    result = pydps.optimize(network, minimize_memory=True)
    assert result.ir == pydps.optimize(network, workspace=True).ir
    (note,) = (each for each in result.report.notes if each.kind == "schedule-failed")
    assert note.message.endswith("no such op")


@EITHER
def test_a_missed_budget_says_why(network):
    with pytest.raises(pydps.Error, match=f"(?s)no schedule fits.*note: {REFUSAL}"):
        pydps.optimize(network, memory_budget=4096)


def test_a_later_pass_may_refuse_the_scheduled_program(monkeypatch):
    def refuse(_script, _module):
        raise pydps.Error("no such op")

    monkeypatch.setattr(choose, "apply_script", refuse)
    notes = pydps.optimize(LENET, minimize_memory=True).report.notes
    assert [each.kind for each in notes if each.message.endswith("no such op")] == [
        "schedule-failed"
    ]
