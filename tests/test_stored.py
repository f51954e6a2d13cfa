"""What users stored with the first release still works. See stored/README.md."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

import pydps
from pydps._emit.library import render_library
from pydps._mlir.programs import find_program
from pydps._options import PATTERNS

STORED = Path(__file__).parent / "stored"
CASES = sorted((Path(__file__).parent / "lit" / "cases").glob("*.mlir"))
OPTIONS = {
    "effects": [STORED / "effects-1.toml"],
    "allow_unregistered_dialect": True,
    "workspace": True,
    "fold_views": True,
}
SEPARATOR = "\n// -----\n"


def apply_marked(library, programs):
    command = [
        find_program("mlir-opt"),
        "--allow-unregistered-dialect",
        "--split-input-file",
        f"--transform-preload-library=transform-library-paths={library}",
        "--transform-interpreter=entry-point=apply_marked",
    ]
    text = SEPARATOR.join(programs)
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    return [output.strip() for output in done.stdout.split(SEPARATOR)]


def signatures(text):
    return re.findall(r"func\.func .*", text)


@pytest.fixture(scope="module")
def tagged():
    return (STORED / "tagged.mlir").read_text()


def test_old_marks_work_with_the_new_library(tagged, tmp_path):
    library = tmp_path / "library.mlir"
    library.write_text(render_library(PATTERNS))
    assert apply_marked(library, [(STORED / "marked.mlir").read_text()]) == [tagged.strip()]


def test_new_marks_work_with_the_old_library():
    programs = [STORED / "input.mlir", *CASES]
    marked = [pydps.optimize(program, emit="marked", **OPTIONS).ir for program in programs]
    expected = [pydps.optimize(program, **OPTIONS).ir.strip() for program in programs]
    assert apply_marked(STORED / "library.mlir", marked) == expected


def test_the_effects_file_gives_the_same_signatures_and_no_copy(tagged):
    optimized = pydps.optimize(STORED / "input.mlir", **OPTIONS)
    assert signatures(optimized.ir) == signatures(tagged)
    assert optimized.report.after.copies == 0


def test_tagged_ir_is_left_as_it_is(tagged):
    assert pydps.optimize(tagged, **OPTIONS).ir.strip() == tagged.strip()


def test_tagged_ir_is_called_by_its_tags(tagged):
    lowerable = re.sub(r".*accel\.relu.*", "", tagged)
    identity = np.eye(4, dtype=np.float32)
    result = pydps.jit(lowerable, "dynamic")(np.zeros((3, 4), np.float32), identity)
    assert result.tolist() == [[1, 1, 1, 1]] * 3
    assert pydps.jit(lowerable, "in_place")(np.ones(4, np.float32)).tolist() == [2, 2, 2, 2]
