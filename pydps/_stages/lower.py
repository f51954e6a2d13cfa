"""From TOSA and elementwise ops to linalg on tensors, fused if that is asked for."""

from __future__ import annotations

from collections.abc import Mapping

from mlir import ir

from pydps._analysis.effects import only_computes
from pydps._analysis.functions import Function
from pydps._analysis.program import Program
from pydps._mlir.ops import Builder, is_tensor, is_used, nested_ops
from pydps._mlir.scripts import Script
from pydps._mlir.transform import run_script
from pydps._stages.folding import (
    fenced,
    is_masked_transfer,
    merges_dynamic_sizes,
    reads_its_outputs,
    updates_elements,
)
from pydps._stages.survey import Survey
from pydps._stages.tensors.links import is_structured, overwrites
from pydps._stages.tensors.ops import body, is_empty_tensor
from pydps._stages.tensors.unshare import unshare_starts

_FUSABLE_OPS = ("cf.assert", "tensor.extract")
_FOLDED_ON_EQUAL_OPERANDS = ("arith.cmpi", "arith.subi", "arith.xori")


def lower(program: Program, surveys: Mapping[Function, Survey]) -> None:
    marked = [
        (function.op, mark)
        for function, found in surveys.items()
        if found.has_bufferizable_ops and not function.is_left_on_tensors
        for mark, applies in (
            ("pydps.on_tensors", True),
            ("pydps.elementwise", found.has_elementwise),
            ("pydps.tosa", found.has_tosa),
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
    fused = [inner for op, mark in marked if mark == "pydps.fusable" for inner in nested_ops(op)]
    delicate = [
        op
        for op in fused
        if is_masked_transfer(op) or merges_dynamic_sizes(op) or updates_elements(op)
    ]
    has_tosa = any(found.has_tosa for found in surveys.values())
    with fenced(program.module, delicate, filter(reads_its_outputs, fused)):
        run_script(Script("lower", tosa=has_tosa), program.module)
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
    structured = [op for op in function.input_ops if is_structured(op) and len(op.results)]
    return all(map(_only_computes, structured)) and all(map(_states_what_it_keeps, structured))


def _only_computes(op: ir.Operation) -> bool:
    """Fusion would move a load past a store, and repeat or reorder any other effect."""
    return all(only_computes(inner) or inner.name in _FUSABLE_OPS for inner in nested_ops(op)[1:])


def _states_what_it_keeps(op: ir.Operation) -> bool:
    """Fusion drops an output that the body does not use, even if some elements stay as they are."""
    return all(
        is_empty_tensor(op.operands[n]) or overwrites(op, n) or is_used(body(op).arguments[n])
        for n in range(len(op.operands) - len(op.results), len(op.operands))
    )
