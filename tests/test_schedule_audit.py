"""The audit drops a wrong schedule even if the search has taken it for right."""

from pathlib import Path

import pytest

import pydps
from pydps._scheduling import detours
from pydps._scheduling.windows import Span

SCHEDULES = Path(__file__).parent / "lit" / "schedule"


def everything_fits(patch):
    patch.setattr(detours, "holds", lambda _wide, _narrow: True)


def no_tile_is_empty(patch):
    patch.setattr(Span, "is_never_empty", True)


@pytest.mark.parametrize(
    ("mislead", "file", "why"),
    [
        (everything_fits, "distant_short_cut.mlir", "a tile of a short cut may lie outside"),
        (no_tile_is_empty, "wide_padding.mlir", "a tile of a pad may be all padding"),
    ],
)
def test_a_misled_search_changes_no_result(monkeypatch, mislead, file, why):
    mislead(monkeypatch)
    text = (SCHEDULES / file).read_text()
    result = pydps.optimize(text, minimize_memory=True)
    assert any(why in note.message for note in result.report.notes)
    assert pydps.check(text, result.ir).verdict == "same"
