"""`--transform` and `--pdll-late`: users' own scripts, and what they are told when one fails."""

import re
from pathlib import Path

import pytest
from mlir import ir

import pydps

ROOT = Path(__file__).parent.parent
TILE = ROOT / "benchmarks" / "baselines" / "tile.mlir"
MATMUL = """
!t = tensor<16x16xf32>
func.func @main(%a: !t, %b: !t) -> !t {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !t
  %start = linalg.fill ins(%zero : f32) outs(%empty : !t) -> !t
  %r = linalg.matmul ins(%a, %b : !t, !t) outs(%start : !t) -> !t
  return %r : !t
}
"""
MATCH = '%m = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op'
TILE_STEP = "%t, %l = transform.structured.tile_using_for %m tile_sizes [4] : (!op) -> (!op, !op)"


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def script(*steps, entry="__transform_main"):
    """The first step is on line 4."""
    lines = [
        "!op = !transform.any_op",
        "module attributes {transform.with_named_sequence} {",
        f"transform.named_sequence @{entry}(%root: !op {{transform.readonly}}) {{",
        *steps,
        "transform.yield } }",
    ]
    Path("mine.mlir").write_text("\n".join(lines))
    return "mine.mlir"


def test_a_tiled_and_vectorized_matmul_is_computed_in_its_result():
    vectorize = "transform.structured.vectorize %t : !op"
    options = {"transform": script(MATCH, TILE_STEP, vectorize), "require": "no-alloc,no-copy"}
    output = pydps.optimize(MATMUL, **options).ir
    assert "scf.for" in output
    assert "vector.transfer_write" in output


def test_it_runs_in_a_context_that_has_threads():
    with ir.Context() as context:
        module = ir.Module.parse(MATMUL)
        threads = context.get_num_threads()
        pydps.apply_patterns(module, transform=TILE)
        assert str(module).count("scf.for") == 3
        assert context.get_num_threads() == threads


@pytest.mark.parametrize("name", ["lstm", "resnet18_dynbatch"])
@pytest.mark.long
def test_tiling_costs_a_network_no_copy_and_no_workspace(name):
    path = ROOT / "benchmarks" / "corpus" / f"{name}.mlir"
    plain, tiled = (pydps.optimize(path, workspace=True, transform=each) for each in (None, TILE))
    assert "scf.for" in tiled.ir
    assert tiled.report.after == plain.report.after


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([MATCH, "transform.nothing %m"], r"^mine.mlir:5:\d+: error: custom op"),
        (
            [MATCH.replace("linalg.matmul", "func.return"), TILE_STEP, "transform.print"],
            r"^mine.mlir:5:\d+: error: this step fails\n",
        ),
        (
            [MATCH, TILE_STEP, "transform.structured.vectorize %m : !op"],
            r"^mine.mlir:6:1: error: this step fails(.|\n)*invalidated",
        ),
        (
            [MATCH, "%u = transform.get_operand %root[0] : (!op) -> !transform.any_value"],
            r"^mine.mlir:5:\d+: error: ",
        ),
    ],
)
def test_a_failure_names_the_line(steps, message):
    with pytest.raises(pydps.Error, match=message):
        pydps.optimize(MATMUL, transform=script(*steps))


def test_a_script_needs_the_usual_entry_and_has_to_exist():
    with pytest.raises(pydps.Error, match=r"^mine.mlir: error: .* @__transform_main"):
        pydps.optimize(MATMUL, transform=script(MATCH, entry="other"))
    with pytest.raises(pydps.Error, match=r"^missing.mlir: error: "):
        pydps.optimize(MATMUL, transform="missing.mlir")


def test_late_patterns_see_the_copies_of_bufferization():
    Path("dma.pdll").write_text(
        "Pattern => replace op<memref.copy>(a: Value, b: Value) with op<gpu.memcpy>(b, a) -> ();"
    )
    assert "gpu.memcpy" not in pydps.optimize(MATMUL, pdll="dma.pdll").ir
    assert "gpu.memcpy" in pydps.optimize(MATMUL, pdll_late="dma.pdll").ir


def test_late_patterns_do_not_turn_a_reference_into_a_value():
    program = """
    func.func @main(%a: memref<4xf32>, %t: tensor<4xf32>, %p: i1, %i: index) -> f32 {
      %x = tensor.extract %t[%i] : tensor<4xf32>
      %chosen = scf.if %p -> memref<4xf32> {
        scf.yield %a : memref<4xf32>
      } else {
        %new = memref.alloc() : memref<4xf32>
        scf.yield %new : memref<4xf32>
      }
      memref.store %x, %chosen[%i] : memref<4xf32>
      return %x : f32
    }"""
    Path("idle.pdll").write_text("Pattern => erase op<memref.prefetch>;")
    assert pydps.optimize(program, pdll_late="idle.pdll").ir == pydps.optimize(program).ir


def test_a_late_pattern_that_fails_is_named_by_its_line():
    Path("bad.pdll").write_text(
        "Pattern => erase op<memref.prefetch>;\nPattern => erase op<memref.alloc>;"
    )
    with pytest.raises(pydps.Error, match=re.escape("bad.pdll:2:1: error: MLIR stopped")):
        pydps.optimize(MATMUL, pdll_late="bad.pdll")
