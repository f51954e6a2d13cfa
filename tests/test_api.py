"""`apply_patterns`, `optimize`, `Pass` and the report."""

import gc
import io
import json
import re
from pathlib import Path

import numpy as np
import pytest
from mlir import ir
from mlir.passmanager import PassManager

import pydps
from pydps._check.child import run_in_child

ROOT = Path(__file__).parent.parent
ADD = (ROOT / "examples" / "add_tosa.mlir").read_text()
STAGED = """
func.func @main(%a: memref<4x4xf32>, %target: memref<4x4xf32>) {
  %t = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
  memref.copy %t, %target : memref<4x4xf32> to memref<4x4xf32>
  linalg.transpose ins(%a : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
  memref.copy %t, %a : memref<4x4xf32> to memref<4x4xf32>
  memref.dealloc %t : memref<4x4xf32>
  return
}
"""


def parse(text):
    return ir.Module.parse(text, context=ir.Context())


def test_apply_patterns_rewrites_in_place_in_the_callers_context():
    module = parse(f"module @kept attributes {{my.tag}} {{ {ADD} }}")
    context = module.context
    report = pydps.apply_patterns(module)
    assert module.context is context
    assert module.operation.verify()
    assert "module @kept attributes {my.tag}" in str(module)
    assert "outs(%arg2 : memref<2x3xbf16>)" in str(module)
    assert (report.before.allocs, report.after.allocs) == (1, 0)


def test_apply_patterns_takes_a_list_of_patterns():
    module = parse(ADD)
    pydps.apply_patterns(module, ["copy-removal"])
    assert "-> memref<2x3xbf16>" in str(module)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"require": "no-copy"}, "[overlap]"),
        ({"donate": ["0:0"]}, "does not return a result 0"),
        ({"patterns": ["no-such"]}, "unknown pattern 'no-such'"),
        ({"work_space": True}, "unknown option 'work_space'"),
        ({"workspace": "yes"}, "takes True or False"),
        ({"effects": "missing.toml"}, "cannot read the effects"),
    ],
)
def test_a_failure_leaves_the_module_and_its_handles_as_they_were(options, message):
    module = parse(STAGED)
    before, function = str(module), module.body.operations[0]
    with pytest.raises(pydps.Error, match=re.escape(message)):
        pydps.apply_patterns(module, **options)
    assert str(module) == before
    assert function.operation.verify()


def test_apply_patterns_refuses_what_is_not_a_module():
    with pytest.raises(pydps.Error, match=r"takes an mlir\.ir\.Module, not str"):
        pydps.apply_patterns(ADD)


def test_optimize_takes_text_a_path_bytecode_and_a_module(tmp_path):
    path = tmp_path / "add.mlir"
    path.write_text(ADD)
    module, bytecode = parse(ADD), io.BytesIO()
    module.operation.write_bytecode(bytecode)
    outputs = {
        pydps.optimize(each).ir for each in (ADD, path, str(path), bytecode.getvalue(), module)
    }
    assert len(outputs) == 1
    assert "pydps.result" in outputs.pop()
    assert "tosa.add" in str(module)


def test_optimize_takes_a_module_of_other_bindings():
    class Foreign:
        def __init__(self):
            self.operation = self

        def get_asm(self, **_):
            return ADD

    assert pydps.optimize(Foreign()).ir == pydps.optimize(ADD).ir


def test_the_report_has_counts_bytes_and_each_decision():
    report = pydps.optimize(STAGED).report
    assert (report.before.copies, report.before.copied_bytes) == (2, 128)
    assert (report.after.copies, report.after.copied_bytes) == (1, 64)
    removed, kept = (each for each in report.decisions if each.kind == "copy")
    assert (removed.removed, removed.pattern, removed.position.line) == (True, "copy-removal", 5)
    assert (kept.removed, kept.reason, kept.position.line, kept.blocker.line) == (
        False,
        "overlap",
        7,
        6,
    )
    assert [note.kind for note in report.notes] == ["assumes-no-overlap"]


def test_the_json_form_keeps_every_key_of_version_1():
    """Users store these reports. A later version may add keys, and must keep these."""
    stored = json.loads((ROOT / "tests" / "stored" / "report-1.json").read_text())
    current = json.loads(pydps.optimize(STAGED, workspace=True).report.to_json())

    def keys(value):
        if isinstance(value, dict):
            return {(key, *rest) for key, inner in value.items() for rest in keys(inner) | {()}}
        return set().union(*map(keys, value)) if isinstance(value, list) else set()

    assert current["schema_version"] == 1
    assert keys(stored) <= keys(current)
    assert current["functions"][0]["signature"] == stored["functions"][0]["signature"]


def test_effects_can_be_declared_in_python():
    program = """
    func.func @main(%target: memref<4xf32>) {
      %t = memref.alloc() : memref<4xf32>
      "my.produce"(%t) : (memref<4xf32>) -> ()
      memref.copy %t, %target : memref<4xf32> to memref<4xf32>
      return
    }"""
    effects = {"ops": {"my.produce": {"overwrites": [0]}}}
    assert pydps.optimize(program, allow_unregistered_dialect=True).report.after.copies == 1
    declared = pydps.optimize(program, allow_unregistered_dialect=True, effects=effects)
    assert '"my.produce"(%arg0)' in declared.ir


def test_source_locations_are_kept():
    module = parse(
        ADD.replace("-> tensor<2x3xbf16>\n", '-> tensor<2x3xbf16> loc("model.py":7:1)\n')
    )
    pydps.apply_patterns(module)
    generic = module.body.operations[0].regions[0].blocks[0].operations[0]
    assert '"model.py":7:1' in str(generic.location)


def test_the_pass_runs_between_stock_passes():
    module, dps = parse(ADD), pydps.Pass(workspace=True)
    with module.context:
        manager = PassManager("builtin.module")
        manager.add("func.func(tosa-to-linalg)")
        manager.add(dps)
        manager.add("func.func(convert-linalg-to-loops)")
        manager.run(module.operation)
    assert re.search(r"memref\.store .*, %arg2\[", str(module))
    assert dps.report.after.allocs == 0


def test_a_failing_pass_stops_the_pipeline():
    module = parse(STAGED)
    before = str(module)
    with module.context:
        manager = PassManager("builtin.module")
        manager.add(pydps.Pass(require="no-copy"))
        manager.add("func.func(convert-linalg-to-loops)")
        with pytest.raises(ir.MLIRError, match=r"\[overlap\]"):
            manager.run(module.operation)
    assert str(module) == before


@pytest.mark.long
def test_a_call_chain_2000_deep_hands_one_out_param_down():
    buffer, depth = "memref<4xf32>", 2000
    functions = [
        f"func.func private @f0(%a: {buffer}) -> {buffer} {{ %t = memref.alloc() : {buffer}\n"
        f"linalg.add ins(%a, %a : {buffer}, {buffer}) outs(%t : {buffer})\n return %t : {buffer} }}"
    ]
    functions += [
        f"func.func @f{n}(%a: {buffer}) -> {buffer} {{\n"
        f"%r = call @f{n - 1}(%a) : ({buffer}) -> {buffer}\n return %r : {buffer} }}"
        for n in range(1, depth + 1)
    ]
    after = pydps.optimize("\n".join(functions)).report.after
    assert (after.allocs, after.copies) == (0, 0)


@pytest.mark.long
def test_100000_ops_in_one_chain():
    count = 100_000
    body = "".join(f"%n{n + 1} = arith.addi %n{n}, %n0 : index\n" for n in range(count))
    program = f"""func.func @main(%n0: index) -> index {{ {body}
      %t = memref.alloc(%n{count}) : memref<?xf32>
      return %n{count} : index }}"""
    assert pydps.optimize(program).report.after.allocs == 0


def test_a_dynamic_workspace_is_big_enough_at_every_size():
    """The plan is made for one size. Here the two temporaries swap ranks as the size grows."""
    program = """
    func.func @main(%x: tensor<?x8xf32>, %w: tensor<8x8xf32>) -> tensor<?x8xf32> {
      %c0 = arith.constant 0 : index
      %zero = arith.constant 0.0 : f32
      %rows = tensor.dim %x, %c0 : tensor<?x8xf32>
      %e = tensor.empty(%rows) : tensor<?x8xf32>
      %z = linalg.fill ins(%zero : f32) outs(%e : tensor<?x8xf32>) -> tensor<?x8xf32>
      %square = arith.mulf %w, %w : tensor<8x8xf32>
      %h = linalg.matmul ins(%x, %square : tensor<?x8xf32>, tensor<8x8xf32>)
                         outs(%z : tensor<?x8xf32>) -> tensor<?x8xf32>
      %y = linalg.matmul ins(%h, %square : tensor<?x8xf32>, tensor<8x8xf32>)
                         outs(%z : tensor<?x8xf32>) -> tensor<?x8xf32>
      return %y : tensor<?x8xf32>
    }"""
    run = pydps.jit(pydps.optimize(program, workspace=True, require="no-alloc"), "main")
    w = np.arange(64, dtype=np.float32).reshape(8, 8) % 3
    for rows in (0, 1, 5, 100):
        x = np.ones((rows, 8), np.float32)
        assert (run(x, w) == x @ (w * w) @ (w * w)).all()


def test_check_works_after_a_context_with_threads_has_become_garbage():
    gc.collect()
    gc.disable()
    try:
        module = parse("\n".join(f"func.func @f{n}() {{ return }}" for n in range(4)))
        PassManager.parse("builtin.module(func.func(cse))", module.context).run(module.operation)
        cycle = [module]
        cycle.append(cycle)
        del module, cycle
        assert run_in_child(lambda _: gc.collect(), print, timeout=20) is None
    finally:
        gc.enable()


@pytest.mark.parametrize(
    "use",
    [
        lambda program, _: pydps.optimize(program, minimize_memory=True),
        lambda program, _: pydps.jit(pydps.optimize(program)),
        pydps.compile,
    ],
    ids=["schedule", "jit", "compile"],
)
def test_no_context_outlives_a_call(use, tmp_path):
    """A context holds all the weights of its program."""
    counts = []
    for _ in range(2):
        use(ROOT / "benchmarks" / "corpus" / "mlp.mlir", tmp_path)
        gc.collect()
        counts.append(ir.Context._get_live_count())
    assert counts[0] == counts[1]
