"""What stock One-Shot Bufferize makes of `--emit=tensor`."""

from pathlib import Path

import pytest
from mlir import ir
from mlir.passmanager import PassManager

import pydps
from pydps._frontends.source import new_context
from pydps._mlir.building import Builder
from pydps._mlir.ops import defining_op, nested_ops

ROOT = Path(__file__).parent.parent
LIT = ROOT / "tests" / "lit"
PROGRAMS = [case for case in sorted(LIT.glob("cases/*.mlir")) if "tensor<" in case.read_text()]
PROGRAMS += [LIT / "tensor" / name for name in ("chains.mlir", "flows.mlir", "hazards.mlir")]
CORPUS = sorted(ROOT.glob("benchmarks/corpus/*.mlir"))

BUFFERIZE = (
    "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops "
    "function-boundary-type-conversion=identity-layout-map},canonicalize"
)


@pytest.fixture(autouse=True)
def context():
    with new_context(), ir.Location.unknown():
        yield


def converted(text):
    return ir.Module.parse(pydps.optimize(text, emit="tensor").ir)


def run_passes(module, passes):
    PassManager.parse(f"builtin.module({passes})").run(module.operation)


def returned_buffers(module):
    returns = [op for op in nested_ops(module.operation) if op.name == "func.return"]
    return [each for op in returns for each in op.operands if isinstance(each.type, ir.MemRefType)]


def drop_buffer_results(module):
    """So that the checker reads each result from its argument, and from nowhere else."""
    for op in [op for op in nested_ops(module.operation) if op.name == "func.return"]:
        scalars = [each for each in op.operands if not isinstance(each.type, ir.MemRefType)]
        attributes = op.parent.attributes
        inputs = attributes["function_type"].value.inputs
        signature = ir.FunctionType.get(inputs, [each.type for each in scalars])
        attributes["function_type"] = ir.TypeAttr.get(signature)
        Builder.before(op).op("func.return", scalars)
        op.erase()


@pytest.mark.parametrize("path", PROGRAMS + CORPUS, ids=lambda path: path.stem)
def test_no_result_is_allocated(path):
    module = converted(path.read_text())
    run_passes(module, BUFFERIZE)
    assert [defining_op(buffer) for buffer in returned_buffers(module) if defining_op(buffer)] == []


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_results_stay_the_same_and_a_second_run_changes_nothing(path):
    module = converted(path.read_text())
    assert str(converted(str(module))) == str(module)
    run_passes(module, BUFFERIZE)
    drop_buffer_results(module)
    run_passes(module, "buffer-deallocation-pipeline")
    result = pydps.check(path, str(module))
    assert result, str(result)


def test_a_pure_destination_is_reported():
    (note,) = pydps.optimize(LIT / "tensor" / "flows.mlir", emit="tensor").report.notes
    assert (note.kind, note.function) == ("pure-destination", "dot_into")
    assert note.message.startswith("argument 2 of")


def test_the_size_functions_name_must_be_free():
    program = """
    func.func @f(%a: tensor<?xf32>) -> tensor<?xf32> { return %a : tensor<?xf32> }
    func.func private @f_result_dims()
    """
    with pytest.raises(pydps.Error, match=":3:5: error: pydps needs the name @f_result_dims"):
        converted(program)


def test_a_size_may_be_a_long_chain_of_ops():
    sums = "".join(f"%n{n + 1} = arith.addi %n{n}, %n0 : index\n" for n in range(1500))
    program = f"""func.func @f(%n0: index) -> tensor<?xf32> {{ {sums}
      %t = tensor.empty(%n1500) : tensor<?xf32>
      return %t : tensor<?xf32> }}"""
    assert str(converted(program)).partition("@f_result_dims")[2].count("arith.addi") == 1500
