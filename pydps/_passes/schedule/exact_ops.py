"""Which ops keep their meaning in a group's loop, where all of MLIR's canonicalizations run.

A script can choose among those only for a whole function. The patterns of each op that may join
a group were checked against MLIR 22's source, and are exact under these conditions.
"""

from collections.abc import Sequence

from mlir import ir

from pydps._analysis.ops.chains import is_structured
from pydps._graphs import post_order
from pydps._mlir.ops import DYNAMIC, body, defining_op, is_tensor, nested_ops, static_window

# Not `index`: MLIR compares `x - y` with 0 as `x` with `y`, even without signs.
_EXACT_DIALECTS = ("affine.", "arith.", "cf.", "complex.", "linalg.", "math.", "scf.", "tensor.")
_INDEX_BITS = 64
# Each cast, with those before it whose loss MLIR forgets if the two come to meet.
_MERGED_CASTS = {
    "arith.index_cast": ("arith.index_cast",),
    "arith.index_castui": ("arith.index_castui",),
    "arith.truncf": ("arith.sitofp", "arith.uitofp"),
}
_SIGNIFICANT_BITS = {"bf16": 8, "f16": 11, "f32": 24, "f64": 53}


def is_exact_structured(op: ir.Operation, extents: Sequence[int]) -> bool:
    # MLIR rebuilds the copy of a fill, or into one, without its conversion.
    if op.name == "linalg.copy" and len(set(map(_element_of, op.operands))) > 1:
        return False
    inner = nested_ops(op)[1:]
    return all(each.name.startswith(_EXACT_DIALECTS) for each in inner) and not any(
        _may_meet_a_lossy_cast(each, op, extents) for each in inner if each.name in _MERGED_CASTS
    )


def is_exact_insert(op: ir.Operation) -> bool:
    """MLIR drops a pad that is inserted into a fill, and takes all strides for 1 as it does."""
    makers = map(defining_op, post_order([op.operands[0]], exposed_by_folding))
    is_padded = any(maker is not None and maker.name == "tensor.pad" for maker in makers)
    return not is_padded and all(stride for stride in static_window(op)[2])


def exposed_by_folding(tensor: ir.Value) -> list[ir.Value]:
    """The tensors that may come to stand for this one."""
    op = _foldable_maker(tensor)
    return [] if op is None else [each for each in op.operands if is_tensor(each.type)]


def _foldable_maker(value: ir.Value) -> ir.Operation | None:
    """Slices merge, and ops that only move elements may fold. A linalg op that computes stays."""
    op = defining_op(value)
    return None if op is None or (is_structured(op) and len(body(op).operations) > 1) else op


def _may_meet_a_lossy_cast(cast: ir.Operation, owner: ir.Operation, extents: Sequence[int]) -> bool:
    def sources(value: ir.Value) -> list[ir.Value]:
        op = _foldable_maker(value)
        return [] if op is None else [v for each in nested_ops(op) for v in each.operands]

    def is_small_index(op: ir.Operation) -> bool:
        index = defining_op(op.operands[0])
        if index is None or index.name != "linalg.index" or index.parent != owner:
            return False
        extent = extents[index.attributes["dim"].value]
        return bool(extent != DYNAMIC and extent.bit_length() < _bits(op.result))

    return any(
        op.name in _MERGED_CASTS[cast.name]
        and _element_of(op.result) == _element_of(cast.operands[0])
        and _bits(op.operands[0]) > _bits(op.result)
        and not is_small_index(op)
        for op in map(defining_op, post_order([cast.operands[0]], sources))
        if op is not None
    )


def _bits(value: ir.Value) -> int:
    """How many bits of an integer it holds exactly."""
    element = _element_of(value)
    if isinstance(element, ir.FloatType):
        return _SIGNIFICANT_BITS.get(str(element), 0)
    return _INDEX_BITS if isinstance(element, ir.IndexType) else int(element.width)


def _element_of(value: ir.Value) -> ir.Type:
    return getattr(value.type, "element_type", value.type)
