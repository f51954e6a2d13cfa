"""Spells the ops that allocate their own result as ops that take a destination."""

from mlir import ir

from pydps._analysis.ops.tensor_values import is_ranked_tensor
from pydps._mlir.joins import split_edge
from pydps._mlir.ops import blocks_of, nested_ops, terminator_of
from pydps._mlir.scripts import Script
from pydps._mlir.transform import run_script
from pydps._passes.edits.fences import fenced, is_folded_wrongly
from pydps._passes.edits.unshare import unshare_starts
from pydps._passes.run import Run


def expose_destinations(run: Run) -> bool:
    functions, ops = run.program.defined, nested_ops(run.module)
    if any(map(_lacks_destination, ops)):
        with fenced(run.module, filter(is_folded_wrongly, ops)):
            run_script(Script("expose_destinations"), run.module)
    for function in functions:
        _separate_edges(function.op)
        unshare_starts(function.op)
    return True


def _lacks_destination(op: ir.Operation) -> bool:
    if op.name in ("tensor.concat", "tensor.pad"):
        return True
    computes = op.name.startswith(("arith.", "math.")) and len(op.operands) > 0
    return bool(computes and all(map(is_ranked_tensor, op.operands)))


def _separate_edges(function: ir.Operation) -> None:
    """Undo the merging of equal blocks, which MLIR's pattern driver does along the way.

    One-Shot Bufferize fails on a branch that passes tensors to one block twice.
    """
    for branch in map(terminator_of, blocks_of(function)):
        targets = list(branch.successors)
        for index, target in enumerate(targets):
            if target in targets[:index] and any(map(is_ranked_tensor, target.arguments)):
                split_edge(branch, index)
