"""What the steps of a script would get wrong, whichever groups it makes."""

from mlir import ir

from pydps._analysis.model.indices import Indices
from pydps._analysis.model.symbolic import Expr, Symbols
from pydps._analysis.ops.chains import is_sized_by_loops, is_structured
from pydps._analysis.ops.inexact_folders import may_fold_inexactly
from pydps._mlir.ops import body, is_used, nested_ops, static_window, uses_of
from pydps._passes.schedule.exact_ops import may_be_sliced_wrongly


def survives_the_script(op: ir.Operation) -> bool:
    """The script folds constants, and takes the dynamic sizes of a linalg op from its loops."""
    if is_structured(op):
        return all(map(is_sized_by_loops, op.results))
    return not may_fold_inexactly(op)


def takes_slices_rightly(function: ir.Operation) -> bool:
    ops, indices = nested_ops(function), Indices(Symbols(), lambda _: ())
    collapses = (op for op in ops if op.name == "tensor.collapse_shape")
    dynamic = (op for op in collapses if not op.result.type.has_static_shape)
    # MLIR takes a tile size of 0 for "not tiled", and aborts.
    has_empty_tiles = any(0 in _sizes_given_to(op, indices) for op in ops)
    return not (has_empty_tiles or any(map(may_be_sliced_wrongly, dynamic)))


def _sizes_given_to(op: ir.Operation, indices: Indices) -> list[Expr]:
    if op.name == "tensor.extract_slice":
        first = 1 + op.attributes["operandSegmentSizes"][1]
        return indices.mixed(static_window(op)[1], list(op.operands)[first:])
    return list(map(indices.of, op.operands)) if op.name == "tensor.empty" else []


def is_plainly_read(tensor: ir.Value) -> bool:
    """Only then does MLIR copy it, though an op that writes a part of it needs the rest too."""
    return any(
        not is_structured(user) or any(map(is_used, list(body(user).arguments)[n : n + 1]))
        for user, n in uses_of(tensor)
    )
