"""From TOSA and elementwise ops to linalg on tensors, fused if that is asked for."""

from collections.abc import Iterable

from mlir import ir

from pydps._analysis.ops.annotations import ELEMENTWISE, FUSABLE, ON_TENSORS, TOSA
from pydps._analysis.ops.chains import is_structured, overwrites
from pydps._analysis.ops.effects import only_computes
from pydps._analysis.ops.tensor_values import is_empty_tensor
from pydps._mlir.building import Builder
from pydps._mlir.ops import body, is_tensor, is_used, nested_ops
from pydps._mlir.scripts import Script
from pydps._mlir.transform import run_script
from pydps._passes.edits.annotate import annotate
from pydps._passes.edits.fences import (
    dynamic_pad_uses,
    fenced,
    has_dynamic_tiles,
    inexactly_folded_uses,
    is_better_outside_a_loop,
    is_folded_wrongly,
    merges_dynamic_sizes,
    reads_its_outputs,
    reread_inputs,
    updates_elements,
)
from pydps._passes.edits.unshare import unshare_starts
from pydps._passes.run import Run

_FUSABLE_OPS = ("cf.assert", "tensor.extract")
_FOLDED_ON_EQUAL_OPERANDS = ("arith.cmpi", "arith.subi", "arith.xori")


def lower_to_linalg(run: Run) -> bool:
    return _lower(run, fuses=run.options.fuse_elementwise and not run.options.for_speed)


def fuse_for_speed(run: Run) -> bool:
    """It follows the lowering, since only linalg's maps tell which operands are read again."""
    return _lower(run, fuses=True)


def _lower(run: Run, *, fuses: bool) -> bool:
    functions = [function for function in run.program.defined if function.has(ON_TENSORS)]
    fused: list[ir.Operation] = []
    delicate: list[ir.Operation] = []
    for function in functions:
        is_fused = fuses and _can_fuse(run.program.ops_of(function))
        if function.has(ELEMENTWISE):
            _prevent_folds_to_zero(run.program.ops_of(function))
        if is_fused:
            unshare_starts(function.op)  # Fusion hides a shared fill behind reshapes.
            fused += nested_ops(annotate(function.op, FUSABLE))
        if is_fused or function.has(TOSA):
            delicate += filter(is_folded_wrongly, nested_ops(function.op))
    if functions:
        delicate += (op for op in fused if _is_fused_wrongly(op) and not is_folded_wrongly(op))
        reread = [use for op in fused for use in reread_inputs(op)] if run.options.for_speed else []
        uses = [*reread, *inexactly_folded_uses(fused), *dynamic_pad_uses(fused)]
        with fenced(run.module, delicate, filter(reads_its_outputs, fused), uses):
            run_script(Script("lower", tosa=any(each.has(TOSA) for each in functions)), run.module)
    return bool(functions)


def _is_fused_wrongly(op: ir.Operation) -> bool:
    tests = (merges_dynamic_sizes, updates_elements, has_dynamic_tiles)
    return any(test(op) for test in tests) or is_better_outside_a_loop(op)


def _prevent_folds_to_zero(ops: Iterable[ir.Operation]) -> None:
    """Hide that `x - x` is zero. MLIR would abort, as no constant has a dynamic shape."""
    for op in filter(folds_to_zero, ops):
        value = op.operands[1]
        op.operands[1] = Builder.before(op).value("tensor.cast", [value], value.type)


def folds_to_zero(op: ir.Operation) -> bool:
    if op.name not in _FOLDED_ON_EQUAL_OPERANDS or op.operands[0] != op.operands[1]:
        return False
    return is_tensor(op.operands[1].type) and not op.operands[1].type.has_static_shape


def _can_fuse(ops: Iterable[ir.Operation]) -> bool:
    structured = [op for op in ops if is_structured(op) and len(op.results)]
    return all(map(_only_computes, structured)) and all(map(_states_what_it_keeps, structured))


def _only_computes(op: ir.Operation) -> bool:
    """Whether the body has no effect, which fusion could repeat or move past a store."""
    return all(only_computes(inner) or inner.name in _FUSABLE_OPS for inner in nested_ops(op)[1:])


def _states_what_it_keeps(op: ir.Operation) -> bool:
    """Whether `op` reads each output that it may keep part of. Fusion drops an unread one."""
    return all(
        is_empty_tensor(op.operands[n]) or overwrites(op, n) or is_used(body(op).arguments[n])
        for n in range(len(op.operands) - len(op.results), len(op.operands))
    )
