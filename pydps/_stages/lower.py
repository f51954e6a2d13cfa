"""From TOSA and elementwise ops to linalg on tensors, fused if that is asked for."""

from __future__ import annotations

from collections.abc import Mapping

from mlir import ir

from pydps._analysis.effects import is_harmless
from pydps._analysis.functions import Function
from pydps._analysis.program import Program
from pydps._mlir.ops import Builder, is_tensor, nested_ops
from pydps._mlir.scripts import Script
from pydps._mlir.transform import run_script
from pydps._stages.one_shot_faults import partial_outputs
from pydps._stages.survey import Survey
from pydps._stages.tensors.unshare import unshare_starts

_FOLDED_ON_EQUAL_OPERANDS = ("arith.cmpi", "arith.subi", "arith.xori")


def lower(program: Program, surveys: Mapping[Function, Survey]) -> None:
    marked = [
        (function.op, mark)
        for function, found in surveys.items()
        if found.has_bufferizable_ops and not function.is_left_on_tensors
        for mark, applies in (
            ("pydps.on_tensors", True),
            ("pydps.elementwise", found.has_elementwise),
            ("pydps.affine", found.has_affine_regions),
            ("pydps.fusable", program.options.fuse_elementwise and _can_fuse(function)),
        )
        if applies
    ]
    if not marked:
        return
    for op, mark in marked:
        if mark == "pydps.elementwise":
            _prevent_folds_to_zero(op)
        if mark == "pydps.fusable":
            unshare_starts(op)  # Fusion hides a shared fill behind reshapes.
    for op, mark in marked:
        op.attributes[mark] = ir.UnitAttr.get()
    run_script(
        Script("lower", tosa=any(found.has_tosa for found in surveys.values())), program.module
    )
    for op, mark in marked:
        del op.attributes[mark]


def _prevent_folds_to_zero(function: ir.Operation) -> None:
    """MLIR would fold `x - x` to a constant, and abort because no constant has a dynamic shape."""
    for op in nested_ops(function):
        if op.name in _FOLDED_ON_EQUAL_OPERANDS and op.operands[0] == op.operands[1]:
            value = op.operands[1]
            if is_tensor(value.type) and not value.type.has_static_shape:
                op.operands[1] = Builder.before(op).value("tensor.cast", [value], value.type)


def _can_fuse(function: Function) -> bool:
    """Fusion would move a load past a store, and drop an `outs` that is only written in part."""
    structured = [
        op for op in function.input_ops if op.name.startswith("linalg.") and len(op.results)
    ]
    inner = (inner for op in structured for inner in nested_ops(op)[1:] if not is_harmless(inner))
    return all(op.name == "tensor.extract" for op in inner) and not any(
        partial_outputs(op) for op in structured if op.name == "linalg.generic"
    )
