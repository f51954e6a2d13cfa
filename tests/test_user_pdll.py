from pathlib import Path

import pytest

import pydps
from pydps._options import Options

from .passes import PASSES, after_pass

PROGRAM = """
func.func @main(%a: f32, %b: f32, %m: memref<2xf32>) -> f32 {
  %t = memref.alloc() : memref<2xf32>
  memref.copy %m, %t : memref<2xf32> to memref<2xf32>
  memref.dealloc %t : memref<2xf32>
  %sum = arith.addf %a, %b : f32
  return %sum : f32
}
"""
ADD_TO_MUL = "Pattern => replace op<arith.addf>(a: Value, b: Value) with op<arith.mulf>(a, b);"


@pytest.fixture(autouse=True)
def in_scratch_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rewritten(*files):
    return after_pass(PASSES["user patterns"], PROGRAM, Options(pdll=files))[0]


def written(text, name="mine.pdll"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return name


def test_files_apply_in_order():
    first = written(ADD_TO_MUL)
    second = written("Pattern => replace op<arith.mulf>(a: Value, b: Value) with b;", "next.pdll")
    assert "return %arg1" in rewritten(first, Path(second))
    assert "arith.mulf" in rewritten(second, first)


def test_a_pattern_may_erase_an_op_after_its_root():
    pattern = """
    Pattern {
      let t: Value;
      let free = op<memref.dealloc>(t);
      let copy = op<memref.copy>(source: Value, t);
      rewrite copy with { erase free; erase copy; };
    }
    """
    assert "memref." not in rewritten(written(pattern))


def test_a_file_without_patterns_changes_nothing():
    assert rewritten(written("// Nothing yet.\n")) == rewritten()


def test_includes_are_found_beside_the_file():
    written(ADD_TO_MUL, "rules/shared.pdll")
    assert "arith.mulf" in rewritten(written('#include "shared.pdll"\n', "rules/main.pdll"))


@pytest.mark.parametrize("name", ["-", "--help", "@list", 'a "b" {{ 1 + 1 }}, $c.pdll'])
def test_a_file_name_is_only_a_name(name):
    assert "arith.mulf" in rewritten(written(ADD_TO_MUL, name))


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("\n\nPattern => erase nothing;", r"^mine.pdll:3:18: error: undefined reference"),
        (
            "Constraint IsBig(op: Op);\nPattern { let o = op<arith.addf>; IsBig(o); erase o; }",
            r"^mine.pdll:2:\d+: error: 'IsBig' is native code",
        ),
        (
            "Rewrite Fix(op: Op) [{ return; }];\n"
            "Pattern => rewrite o: Op<arith.addf> with { Fix(o); };",
            r"^mine.pdll:2:\d+: error: 'Fix' is native code",
        ),
        (
            "Pattern with recursion => replace op<arith.addf>(a: Value, b: Value)"
            " with op<arith.addf>(b, a);",
            r"^mine.pdll:1:1: error: these patterns do not converge",
        ),
        (
            ADD_TO_MUL.replace("mulf", "muli"),
            r"^mine.pdll:1:1: error: .* does not verify\n.*\n\^\n.*:6:10: note: 'arith.muli' op",
        ),
        (
            "\n".join(f"Pattern => erase op<arith.{op}>;" for op in ("negf", "addf", "subf")),
            r"^mine.pdll:2:1: error: MLIR stopped",
        ),
        (ADD_TO_MUL.replace("mulf", "nothing"), r"^mine.pdll:1:1: error: "),
    ],
)
def test_a_bad_pattern_is_an_error_in_its_file(pattern, message):
    with pytest.raises(pydps.Error, match=message):
        rewritten(written(pattern))


@pytest.mark.parametrize("name", ["missing.pdll", "."])
def test_an_unreadable_file_is_an_error(name):
    with pytest.raises(pydps.Error, match=f"^{name}: error: cannot read the patterns"):
        rewritten(name)
