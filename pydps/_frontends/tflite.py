"""Reads a TensorFlow Lite model as TOSA, through Arm's converter."""

import re
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from mlir import ir
from mlir.passmanager import PassManager

from pydps._errors import Error
from pydps._frontends.quantize import mend_quantization
from pydps._mlir.diagnostics import printable
from pydps._mlir.programs import run_program

_IDENTIFIER = b"TFL3"
_QUANTIZE, _FLOAT32 = 114, 0
# The converter leaves in its output the operators that it does not know.
_LEFT_OVER = re.compile(rb'"(tfl?\.\w+)"\(|tosa\.custom .*operator_name = ("[^"]*")')


class StoredTensor(NamedTuple):
    """What the file says of an input or an output, and TOSA does not."""

    name: str
    shape: tuple[int, ...]
    is_dynamic: bool
    scales: tuple[float, ...]
    zero_points: tuple[int, ...]


class StoredModel(NamedTuple):
    function: str
    inputs: tuple[StoredTensor, ...]
    outputs: tuple[StoredTensor, ...]


def is_tflite(name: str, head: bytes) -> bool:
    return head[4:8] == _IDENTIFIER or name.lower().endswith(".tflite")


def convert(name: str, content: bytes) -> tuple[bytes, StoredModel]:
    """The converter has its own LLVM, which ours cannot share a process with."""
    if content[4:8] != _IDENTIFIER:
        raise _error(name, "this is not a TensorFlow Lite model: it lacks the identifier TFL3")
    specs = [find_spec(module) for module in ("tosa_converter_for_tflite", "tflite")]
    if not (specs[0] and specs[0].origin and specs[1]):
        packages = "tosa-converter-for-tflite and tflite"
        raise _error(name, f"a .tflite file needs {packages}; install the extra mlir-pydps[tflite]")
    converter = Path(specs[0].origin).with_name("cli.py")
    done = run_program([sys.executable, converter, "-", "--text"], content)
    function = re.search(rb'func\.func @"?(.+?)"?\(', done.stdout)
    if done.returncode or function is None:
        raise _error(name, _cause(done.stderr.decode(errors="replace"), done.returncode))
    if left := _LEFT_OVER.findall(done.stdout):
        names = {(builtin or b"the custom operator " + own).decode() for builtin, own in left}
        raise _error(name, _unsupported(names))
    import tflite

    model = tflite.Model.GetRootAs(content)
    graph, scales = model.Subgraphs(0), set(_quantizing_scales(model))
    tosa = mend_quantization(done.stdout, scales) if scales else done.stdout
    tosa = _decomposed(tosa) if b"tosa.transpose_conv2d" in done.stdout else tosa
    inputs = (graph.Inputs(number) for number in range(graph.InputsLength()))
    outputs = (graph.Outputs(number) for number in range(graph.OutputsLength()))
    ends = (tuple(_stored(graph.Tensors(n)) for n in numbers) for numbers in (inputs, outputs))
    return tosa, StoredModel(function[1].decode(errors="replace"), *ends)


def _decomposed(tosa: bytes) -> bytes:
    """MLIR lowers a transposed convolution only once it is spelled as a plain one."""
    with ir.Context() as context:
        context.enable_multithreading(False)
        module = ir.Module.parse(tosa).operation
        PassManager.parse("builtin.module(func.func(tosa-optional-decompositions))").run(module)
        return bytes(module.get_asm(binary=True))


def _quantizing_scales(model: Any) -> Iterator[float]:
    for graph in map(model.Subgraphs, range(model.SubgraphsLength())):
        for operator in map(graph.Operators, range(graph.OperatorsLength())):
            is_quantize = model.OperatorCodes(operator.OpcodeIndex()).BuiltinCode() == _QUANTIZE
            if is_quantize and graph.Tensors(operator.Inputs(0)).Type() == _FLOAT32:
                yield from _stored(graph.Tensors(operator.Outputs(0))).scales


def _stored(tensor: Any) -> StoredTensor:
    def vector(table: Any, field: str) -> tuple[Any, ...]:
        count = getattr(table, f"{field}Length")() if table else 0
        return tuple(getattr(table, field)(number) for number in range(count))

    quantization = tensor.Quantization()
    return StoredTensor(
        (tensor.Name() or b"").decode(errors="replace"),
        vector(tensor, "Shape"),
        -1 in vector(tensor, "ShapeSignature"),
        vector(quantization, "Scale"),
        vector(quantization, "ZeroPoint"),
    )


def _cause(complaint: str, status: int) -> str:
    if "couldn't parse flatbuffer" in complaint:
        return "the TensorFlow Lite model is damaged or cut off"
    if operators := set(re.findall(r"error: '(tfl?\.\w+)' op", complaint)):
        return _unsupported(operators)
    reasons = re.findall(r"error: (.*)", complaint) or complaint.strip().splitlines()[-1:]
    reason = reasons[0][:300] if reasons else f"it ended with status {status}"
    return f"the converter to TOSA refuses this model, which may be damaged: {reason}"


def _unsupported(operators: set[str]) -> str:
    listed = ", ".join(sorted(operators))
    return f"the converter to TOSA does not support {listed} as this model uses it"


def _error(name: str, message: str) -> Error:
    return Error(printable(f"{name}: error: {message}"))
