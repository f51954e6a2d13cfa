"""What the steps of a script would get wrong, whichever groups it makes."""

from mlir import ir

from pydps._analysis.ops.chains import is_sized_by_loops, is_structured
from pydps._analysis.ops.inexact_folders import may_fold_inexactly
from pydps._analysis.ops.size_multiples import Multiple, SizeMultiples
from pydps._mlir.ops import body, is_tensor, is_used, nested_ops, uses_of
from pydps._passes.schedule.exact_ops import may_be_sliced_wrongly

# Each size of the result is at least one of an operand.
_NO_SMALLER = ("tensor.collapse_shape", "tensor.concat", "tensor.pad")


def survives_the_script(op: ir.Operation) -> bool:
    """The script folds constants, and takes the dynamic sizes of a linalg op from its loops."""
    if is_structured(op):
        return all(map(is_sized_by_loops, op.results))
    return not may_fold_inexactly(op)


def takes_slices_rightly(function: ir.Operation) -> bool:
    collapses = (op for op in nested_ops(function) if op.name == "tensor.collapse_shape")
    dynamic = (op for op in collapses if not op.result.type.has_static_shape)
    return not any(map(may_be_sliced_wrongly, dynamic))


def may_have_empty_tiles(module: ir.Operation) -> bool:
    """MLIR aborts on a tile whose size folds to 0. A multiple of an argument's size does not."""
    sizes = SizeMultiples()
    for op in nested_ops(module):
        sizes.read(op)
        for tensor in (result for result in op.results if is_tensor(result.type)):
            if not all(_stays_unknown_or_positive(size, op) for size in sizes.of_tensor(tensor)):
                return True
    return False


def _stays_unknown_or_positive(size: Multiple, op: ir.Operation) -> bool:
    if isinstance(size.unknown, tuple):
        is_made_here = size.unknown[0] in list(op.results)
        return size.factor > 0 and (op.name in _NO_SMALLER or not is_made_here)
    return size.unknown is None and size.factor > 0


def is_plainly_read(tensor: ir.Value) -> bool:
    """Only then does MLIR copy it, though an op that writes a part of it needs the rest too."""
    return any(
        not is_structured(user) or any(map(is_used, list(body(user).arguments)[n : n + 1]))
        for user, n in uses_of(tensor)
    )
