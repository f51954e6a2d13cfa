"""Removes a linalg.generic that reads each element of a tensor into the same place.

torch-mlir spells a broadcast of dynamic sizes as a gather. With fixed sizes it is often just that.
"""

from mlir import ir

from pydps._mlir.building import replace_op
from pydps._mlir.ops import body, defining_op, ops_in


def remove_identity_gathers(ops: list[ir.Operation]) -> None:
    for op in [op for op in ops if op.name == "linalg.generic"]:
        if (source := _copied_tensor(op)) is not None:
            replace_op(op, source)


def _copied_tensor(op: ir.Operation) -> ir.Value | None:
    *others, end = ops_in(body(op))
    reads = [each for each in others if each.name != "linalg.index"]
    if len(op.operands) != 1 or [each.name for each in reads] != ["tensor.extract"]:
        return None
    source, *indices = reads[0].operands
    makers = [defining_op(index) for index in indices]
    loops = [maker.attributes["dim"].value for maker in makers if maker and maker in others]
    is_identity = (
        list(op.results.types) == [source.type]
        and source.type.has_static_shape
        and loops == list(range(source.type.rank))
        and op.attributes["indexing_maps"][0].value == ir.AffineMap.get_identity(len(loops))
        and list(end.operands) == [reads[0].result]
    )
    return source if is_identity else None
