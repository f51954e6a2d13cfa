"""What can be checked, what cannot, and the command."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner, Result

import pydps
from benchmarks.measure import memory_use, timed_call
from pydps._cli.check import check as check_command

M = "memref<4xf32>"
T = "tensor<4xf32>"
IDENTITY = "func.func @main(%x: f32) -> f32 { return %x : f32 }\n"
NEGATION = "func.func @main(%x: f32) -> f32 { %y = arith.negf %x : f32\nreturn %y : f32 }\n"
EXTERNAL = """
func.func private @write(f32)
func.func @outside(%x: f32) { call @write(%x) : (f32) -> ()
  return }
"""
SQUARE_ROOT = f"""func.func @main(%a: {T}) -> {T} {{
  %r = math.sqrt %a : {T}
  return %r : {T} }}"""
STAGED = f"""func.func @main(%a: {M}, %b: {M}) {{
  %t = memref.alloc() : {M}
  linalg.add ins(%a, %a : {M}, {M}) outs(%t : {M})
  memref.copy %t, %b : {M} to {M}
  memref.dealloc %t : {M}
  return }}"""


def cause(program: str, after: str | None = None, **options: object) -> str:
    result = pydps.check(program, after or program, **options)
    assert result.verdict == "unchecked", result
    assert not result
    return str(result)


def verdicts(result: pydps.CheckResult) -> dict[str, str]:
    return {function.name: function.verdict for function in result.functions}


def test_every_element_type_and_rank_is_compared() -> None:
    before, after = [], []
    elements = [
        "i1",
        "i2",
        "i4",
        "i7",
        "i8",
        "i16",
        "i32",
        "i64",
        "index",
        "f16",
        "bf16",
        "f32",
        "f64",
    ]
    for element in elements:
        for name, shape in (("scalar", ""), ("matrix", "?x3x")):
            type_ = f"memref<{shape}{element}>"
            head = f"func.func @{name}_{element}(%a: {type_}, %x: {element}) -> (i8, {element})"
            tail = f"%tag = arith.constant 7 : i8\nreturn %tag, %x : i8, {element}"
            fill = f"linalg.fill ins(%x : {element}) outs(%a : {type_})"
            before.append(f"{head} {{ {fill}\n{tail} }}")
            after.append(f"{head} {{ {tail} }}")
    right = pydps.check("\n".join(before), "\n".join(before))
    wrong = pydps.check("\n".join(before), "\n".join(after), runs=12)
    assert list(verdicts(right).values()) == ["same"] * 2 * len(elements)
    assert list(verdicts(wrong).values()) == ["differs"] * 2 * len(elements)


def test_a_dynamic_layout_is_not_contiguous() -> None:
    strided = "memref<4xf32, strided<[?], offset: ?>>"
    head = f"func.func @main(%a: {strided}, %b: {M})"
    before = f"{head} {{ memref.copy %a, %b : {strided} to {M}\nreturn }}"
    after = f"""{head} {{
      %plain = memref.reinterpret_cast %a to offset: [0], sizes: [4], strides: [1]
        : {strided} to {M}
      memref.copy %plain, %b : {M} to {M}
      return }}"""
    assert pydps.check(before, before)
    assert "outside any buffer" in str(pydps.check(before, after))


def test_untagged_trailing_arguments_are_the_results_in_order() -> None:
    before = f"""func.func @main(%a: {T}, %b: {T}, %x: f32) -> ({T}, f32, {T}) {{
      return %b, %x, %a : {T}, f32, {T} }}"""
    after = f"""func.func @main(%a: {M}, %b: {M}, %x: f32, OUTS) -> f32 {{
      memref.copy %b, %first : {M} to {M}
      memref.copy %a, %second : {M} to {M}
      return %x : f32 }}"""
    assert pydps.check(before, after.replace("OUTS", f"%first: {M}, %second: {M}"))
    swapped = pydps.check(before, after.replace("OUTS", f"%second: {M}, %first: {M}"))
    assert swapped.verdict == "differs"


def test_every_public_function_gets_its_own_verdict() -> None:
    def module(main: str) -> str:
        private = IDENTITY.replace("@main", "private @hidden")
        odd_names = IDENTITY.replace("@main", "@free") + IDENTITY.replace("@main", '@"a b%s"')
        return f"{EXTERNAL}{IDENTITY}{private}{odd_names} module @inner {{ {main} }}"

    result = pydps.check(module(IDENTITY), module(NEGATION))
    assert result.verdict == "differs"
    assert verdicts(result) == {
        "outside": "unchecked",
        "main": "same",
        "free": "same",
        "a b%s": "same",
        "inner::main": "differs",
    }
    only = pydps.check(module(IDENTITY), module(NEGATION), entry="@hidden")
    assert verdicts(only) == {"hidden": "same"}


def test_a_crash_does_not_stop_the_other_functions() -> None:
    crash = """func.func @crash() { %no = arith.constant false
      cf.assert %no, "not so"
      return }"""
    result = pydps.check(crash + IDENTITY, crash + IDENTITY)
    assert verdicts(result) == {"crash": "unchecked", "main": "same"}
    assert "the original crashes with SIGABRT" in str(result)


def test_undefined_external_function() -> None:
    assert "the external function @write is not defined" in cause(EXTERNAL)


def test_op_that_cannot_be_lowered() -> None:
    program = 'func.func @main() {\n"my.op"() : () -> ()\nreturn }'
    assert "'my.op' at line 2 cannot be lowered" in cause(program, allow_unregistered_dialect=True)


def test_time_out() -> None:
    endless = "func.func @main(%x: f32) -> f32 { cf.br ^again\n^again: cf.br ^again }"
    assert "time-out of 1 s" in cause(IDENTITY, endless, timeout=1)


def test_results_that_are_all_nan() -> None:
    assert "result 0 is all NaN" in cause(SQUARE_ROOT, inputs=[-np.ones(4)])


def test_integers_narrow_to_index_a_table_of_two_rows() -> None:
    lookup = """func.func @main(%ids: memref<64xi64>, %table: memref<2xf32>, %out: memref<64xf32>) {
      %rows = arith.constant 2 : index
      %zero = arith.constant 0 : index
      affine.for %i = 0 to 64 {
        %id = affine.load %ids[%i] : memref<64xi64>
        %row = arith.index_cast %id : i64 to index
        %ok = arith.cmpi ult, %row, %rows : index
        cf.assert %ok, "no such row"
        %x = memref.load %table[%row] : memref<2xf32>
        affine.store %x, %out[%i] : memref<64xf32>
      }
      return }"""
    assert pydps.check(lookup, lookup)
    first_row_only = lookup.replace("%table[%row]", "%table[%zero]")
    assert pydps.check(lookup, first_row_only).verdict == "differs"


def test_inputs_turn_positive_to_avoid_nan_and_failed_asserts() -> None:
    guarded = """func.func @main(%a: memref<64xf32>) {
      %zero = arith.constant 0.0 : f32
      affine.for %i = 0 to 64 {
        %x = affine.load %a[%i] : memref<64xf32>
        %ok = arith.cmpf ogt, %x, %zero : f32
        cf.assert %ok, "negative variance"
      }
      return }"""
    assert pydps.check(guarded, guarded)
    absolute = SQUARE_ROOT.replace(
        "%r = math.sqrt %a", f"%b = math.absf %a : {T}\n%r = math.sqrt %b"
    )
    assert pydps.check(SQUARE_ROOT, absolute, runs=5)


def test_uninitialized_elements_are_left_out_with_a_note() -> None:
    program = f"""func.func @main(%x: f32) -> {M} {{
      %t = memref.alloc() : {M}
      affine.store %x, %t[1] : {M}
      return %t : {M} }}"""
    result = pydps.check(program, program)
    assert result
    assert "3 of 4 elements of result 0 depend on uninitialized memory" in str(result)
    assert "all uninitialized" in cause(program.replace("affine.store", "// "))


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        (IDENTITY, IDENTITY.replace("f32", "f64"), "the signatures do not correspond"),
        (IDENTITY, IDENTITY.replace("main", "other"), "does not define it"),
        (IDENTITY.replace("f32", "vector<2xf32>"), None, "vector<2xf32> cannot be passed"),
        (IDENTITY.replace("@main", "private @main"), None, "no public function"),
        (STAGED.replace("dealloc %t", "dealloc %a"), None, "the original frees memory"),
    ],
    ids=["signature", "missing", "type", "private", "faulty"],
)
def test_other_causes(before: str, after: str | None, words: str) -> None:
    assert words in cause(before, after)


def test_the_seed_decides_the_inputs() -> None:
    first, again, other = (pydps.check(IDENTITY, NEGATION, seed=seed) for seed in (1, 1, 2))
    assert first == again
    assert str(first).partition("(")[0] != str(other).partition("(")[0]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"entry": "mian"}, "choose from main"),
        ({"runs": 0}, "runs takes an integer of at least 1"),
        ({"timeout": 0}, "timeout takes a positive number"),
        ({"inputs": [np.ones(3)]}, r"shape \[3\], but @main takes f32"),
        ({"inputs": {"arg1": 1.0}}, "arg1 is given"),
        ({"inputs": {"x": 1.0}}, "named arg0"),
        ({"inputs": __file__}, "not an .npz file"),
        ({"worksapce": True}, "unknown option"),
    ],
)
def test_bad_settings_are_errors(options: dict[str, object], words: str) -> None:
    with pytest.raises(pydps.Error, match=words):
        pydps.check(IDENTITY, IDENTITY, **options)


def run_command(directory: Path, programs: list[str], *flags: str) -> Result:
    paths = [directory / f"{number}.mlir" for number in range(len(programs))]
    for path, program in zip(paths, programs, strict=True):
        path.write_text(program)
    return CliRunner().invoke(check_command, [*map(str, paths), *flags])


@pytest.mark.parametrize(
    ("programs", "status", "words"),
    [
        ([IDENTITY, IDENTITY], 0, "@main: same"),
        ([IDENTITY, NEGATION], 1, "@main: differs: result 0"),
        ([IDENTITY, "func.func @main("], 2, "1.mlir:1:"),
        ([EXTERNAL, EXTERNAL], 3, "@outside: could not be checked"),
    ],
    ids=["same", "differs", "bad input", "unchecked"],
)
def test_exit_status(tmp_path: Path, programs: list[str], status: int, words: str) -> None:
    result = run_command(tmp_path, programs)
    assert result.exit_code == status
    assert words in result.output


def test_the_command_reads_inputs_from_an_archive(tmp_path: Path) -> None:
    np.savez(tmp_path / "inputs.npz", arg0=np.float32(2.5))
    result = run_command(tmp_path, [IDENTITY, NEGATION], "--inputs", str(tmp_path / "inputs.npz"))
    assert "2.5 before, -2.5 after" in result.output


def test_one_file_is_rewritten_with_the_flags_given(tmp_path: Path) -> None:
    assert run_command(tmp_path, [STAGED]).output == "@main: same: 2 runs\n"
    refused = run_command(tmp_path, [STAGED], "--patterns=alloc-to-arg", "--require=no-copy")
    assert refused.exit_code == 2


def test_the_peak_counts_what_is_live_together_on_the_heap() -> None:
    program = """func.func @main(%w: memref<48xi8> {pydps.workspace}) {
      %a = memref.alloc() {alignment = 64} : memref<100xi8>
      %b = memref.alloc() : memref<20xi8>
      %stack = memref.alloca() : memref<500xi8>
      memref.dealloc %a : memref<100xi8>
      %c = memref.alloc() : memref<50xi8>
      return }"""
    use = memory_use(program)
    assert (use.peak_heap_bytes, use.workspace_bytes) == (120, 48)


def test_a_timed_call_runs_the_function_each_time(capfd: pytest.CaptureFixture[str]) -> None:
    call = timed_call("""func.func private @printMemrefF32(memref<*xf32>)
        attributes {llvm.emit_c_interface}
      func.func @main(%a: memref<1xf32>) {
        %any = memref.cast %a : memref<1xf32> to memref<*xf32>
        call @printMemrefF32(%any) : (memref<*xf32>) -> ()
        return }""")
    capfd.readouterr()
    call()
    call()
    assert capfd.readouterr().out.count("sizes = [1]") == 2
