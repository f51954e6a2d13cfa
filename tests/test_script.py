"""The library of `pydps script`, run in stock mlir-opt on every case."""

import subprocess
from pathlib import Path

import pytest

import pydps
from pydps._emit.library import render_library
from pydps._mlir.programs import find_program
from pydps._options import PATTERNS

CASES = sorted((Path(__file__).parent / "lit" / "cases").glob("*.mlir"))
CALL_RETURNS_BUFFER = "the result of a call may alias"
REFUSED = {
    "keep_block_loop_reads_previous_buffer": "Only structured control-flow loops",
    "keep_call_feeds_itself": CALL_RETURNS_BUFFER,
    "keep_callee_results_alias_each_other": CALL_RETURNS_BUFFER,
    "keep_callee_returns_alias": CALL_RETURNS_BUFFER,
    "keep_data_dependent_size": "the size of a result may depend on data",
    "keep_ping_pong_swap": "copied out and never freed",
    "opt_call_chain_two_sites": CALL_RETURNS_BUFFER,
    "opt_dynamic_dim_in_callee": CALL_RETURNS_BUFFER,
    "opt_dynamic_size_passed_to_callee": CALL_RETURNS_BUFFER,
    "opt_recursion_updates_in_place": CALL_RETURNS_BUFFER,
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("script") / "library.mlir"
    path.write_text(render_library(PATTERNS))
    return path


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_a_case_keeps_its_results_or_is_refused(case, library):
    preload = f"--transform-preload-library=transform-library-paths={library}"
    command = [find_program("mlir-opt"), str(case), preload, "--transform-interpreter"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if case.stem in REFUSED:
        assert (done.returncode, done.stdout) == (1, "")
        assert REFUSED[case.stem] in done.stderr
        return
    assert done.returncode == 0, done.stderr
    assert "pydps." not in done.stdout
    result = pydps.check(case, done.stdout)
    assert result, str(result)
