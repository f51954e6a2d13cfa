"""Each safety condition has a program in witnesses/ that is rewritten wrongly without it.

A witness may have a line `// flags: ...`. If no run can show the fault, it has one of these:

    // visible only in the IR                 its one copy goes without the condition
    // without it, the output has: TEXT
"""

import re
from pathlib import Path

import pytest

import pydps

from .fuzz.mutations import MUTATIONS
from .fuzz.programs import Program
from .fuzz.properties import examine, warm_up

WITNESSES = Path(__file__).parent / "witnesses"


def read_witness(name):
    text = (WITNESSES / f"{name}.mlir").read_text()
    flags = re.findall(r"--([\w-]+)(?:=(\S+))?", "".join(re.findall(r"// flags:.*", text)))
    return Program(
        text, {flag.replace("-", "_"): [value] if value else True for flag, value in flags}
    )


@pytest.mark.parametrize("name", MUTATIONS)
def test_the_condition_is_needed(name):
    program = read_witness(name)
    warm_up()
    if "// visible only in the IR" in program.text:
        assert pydps.optimize(program.text, **program.options).report.after.copies == 1
        with MUTATIONS[name]():
            assert pydps.optimize(program.text, **program.options).report.after.copies == 0
        return
    if sign := re.search(r"// without it, the output has: (.*)", program.text):
        assert sign[1] not in pydps.optimize(program.text, **program.options).ir
        with MUTATIONS[name]():
            assert sign[1] in pydps.optimize(program.text, **program.options).ir
        return
    finding = examine(program)
    assert not finding.failure, finding.detail
    with MUTATIONS[name]():
        assert examine(program).failure in ("differs", "rewrite fails")


def test_every_witness_has_a_condition():
    assert {path.stem for path in WITNESSES.iterdir()} == set(MUTATIONS)
