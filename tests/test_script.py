"""The library of `pydps script`, run in stock mlir-opt on every case."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import pydps
from pydps._emit.library import render_library
from pydps._mlir.programs import find_program
from pydps._options import PATTERNS

LIT = Path(__file__).parent / "lit"
CASES = sorted((LIT / "cases").glob("*.mlir"))
# The others are whole exports of front ends, for `pydps-opt`.
EXAMPLES = sorted(
    path
    for path in (Path(__file__).parent.parent / "examples").glob("*.mlir")
    if not path.stem.startswith("totals_")
)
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
# These keep more than their `// expect:` line allows.
BEYOND_THE_GUARDS = {
    "keep_tensor_argument_updated",
    "opt_alloca_to_strided_column",
    "opt_copy_in_loop_alloc_outside",
    "opt_copy_in_read_only",
    "opt_dest_allocated_late",
    "opt_disjoint_subviews",
    "opt_for_yields_new_tensor",
    "opt_forall_tile_slices_outer_init",
    "opt_if_yields_allocs",
    "opt_insert_slice_offset_computed_late",
    "opt_one_alloc_two_return_blocks",
    "opt_partially_bufferized",
    "opt_returned_argument",
    "opt_returned_reshapes",
    "opt_shared_fill_after_cse",
    "opt_tensor_concat",
    "opt_tensor_pad",
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("script") / "library.mlir"
    path.write_text(render_library(PATTERNS))
    return path


def run(program, library):
    preload = f"--transform-preload-library=transform-library-paths={library}"
    command = [find_program("mlir-opt"), str(program), preload, "--transform-interpreter"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
@pytest.mark.long
def test_a_case_keeps_its_results_or_is_refused(case, library, tmp_path):
    done = run(case, library)
    if case.stem in REFUSED:
        assert (done.returncode, done.stdout) == (1, "")
        assert REFUSED[case.stem] in done.stderr
        return
    assert done.returncode == 0, done.stderr
    assert "pydps." not in done.stdout
    result = pydps.check(case, done.stdout)
    assert result, str(result)
    output = tmp_path / "output.mlir"
    output.write_text(done.stdout)
    command = [sys.executable, "-S", LIT / "Inputs" / "within_bounds.py", case, output]
    bounds = subprocess.run(command, capture_output=True, text=True, check=False)
    assert bool(bounds.returncode) == (case.stem in BEYOND_THE_GUARDS), bounds.stderr


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.stem)
def test_an_example_ends_with_no_allocation_and_no_copy(example, library):
    done = run(example, library)
    assert (done.returncode, done.stderr) == (0, "")
    assert not re.search(r"\.(alloc|dealloc|copy)", done.stdout), done.stdout
    result = pydps.check(example, done.stdout)
    assert result, str(result)


def test_each_guard_has_a_lit_test(library):
    guards = re.findall(r"// guard: (\w+)", library.read_text())
    tests = (LIT / "stock" / "copy_guards").glob("*.mlir")
    assert sorted(guards) == sorted(test.stem for test in tests)
