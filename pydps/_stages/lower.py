"""From TOSA and elementwise ops to linalg on tensors, fused if that is asked for."""

from __future__ import annotations

from collections.abc import Mapping

from mlir import ir

from pydps._analysis.functions import Function
from pydps._analysis.program import Program
from pydps._mlir.transform import run_script
from pydps._stages.partial_writes import partial_outputs
from pydps._stages.survey import Survey
from pydps._stages.tensors.unshare import unshare_starts


def lower(program: Program, surveys: Mapping[Function, Survey]) -> None:
    marked = [
        (function.op, mark)
        for function, found in surveys.items()
        if found.has_bufferizable_ops and not function.is_left_on_tensors
        for mark, applies in (
            ("pydps.on_tensors", True),
            ("pydps.elementwise", found.has_elementwise),
            ("pydps.fusable", program.options.fuse_elementwise and _can_fuse(function)),
        )
        if applies
    ]
    if not marked:
        return
    for op, mark in marked:
        if mark == "pydps.fusable":
            unshare_starts(op)  # Fusion hides a shared fill behind reshapes.
    for op, mark in marked:
        op.attributes[mark] = ir.UnitAttr.get()
    run_script("lower", program.module, tosa=any(found.has_tosa for found in surveys.values()))
    for op, mark in marked:
        del op.attributes[mark]


def _can_fuse(function: Function) -> bool:
    """Fusion drops the `outs` of an op that does not read it, even if it writes only a part."""
    return not any(partial_outputs(op) for op in function.input_ops if op.name == "linalg.generic")
