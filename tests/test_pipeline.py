"""The IR is the only state between passes, and each pass does only what it says."""

import re
from pathlib import Path
from random import Random

import pytest

import pydps
from pydps._options import Options
from pydps.pipeline import run_pipeline

from .fuzz.programs import FAMILIES, generate
from .passes import PASSES, after_pass

ROOT = Path(__file__).parent.parent
LIT = ROOT / "tests" / "lit"
ALL_FLAGS = {"workspace": True, "fold_views": True, "fuse_elementwise": True}


def through_text(text, **options):
    """Print the IR after each pass, and give the next one a new context that has only that."""
    chosen = Options.from_keywords(options)

    def take_turn(each):
        nonlocal text
        if not each.is_wanted(chosen):
            return False
        text, has_changed = after_pass(each, text, chosen)
        return has_changed

    run_pipeline(take_turn)
    return text


@pytest.mark.parametrize("path", sorted(LIT.glob("cases/*.mlir")), ids=lambda path: path.stem)
@pytest.mark.long
def test_a_case_can_be_printed_and_read_after_each_pass(path):
    text = path.read_text()
    assert through_text(text, **ALL_FLAGS) == pydps.optimize(text, **ALL_FLAGS).ir


@pytest.mark.parametrize("number", range(24))
@pytest.mark.long
def test_a_generated_program_can_be_printed_and_read_after_each_pass(number):
    program = generate(Random(number), FAMILIES[number % len(FAMILIES)])
    options = {"emit": "tensor"} if number % 6 == 5 else program.options
    assert through_text(program.text, **options) == pydps.optimize(program.text, **options).ir


def test_each_pass_is_run_alone_in_a_lit_test():
    tests = "".join(path.read_text() for path in LIT.glob("passes/*.mlir"))
    assert set(re.findall(r"--pass='(.*?)'", tests)) == set(PASSES)
