"""Which ops keep their meaning in a group's loop, where all of MLIR's canonicalizations run.

A script can choose among those only for a whole function. Each condition here keeps away
a pattern of MLIR 22 that would change a result.
"""

from collections.abc import Iterator, Sequence

from mlir import ir

from pydps._analysis.ops.chains import is_structured
from pydps._graphs import post_order
from pydps._mlir.indexing import indexing_maps
from pydps._mlir.ops import (
    DYNAMIC,
    body,
    defining_op,
    is_tensor,
    nested_ops,
    reassociation_of,
    static_window,
)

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
    return all(_is_exact_in_a_body(each, op, extents) for each in nested_ops(op)[1:])


def is_exact_insert(op: ir.Operation) -> bool:
    """MLIR drops a pad that is inserted into a fill, and takes all strides for 1 as it does."""
    return not _may_come_from("tensor.pad", op.operands[0]) and all(static_window(op)[2])


def may_be_sliced_wrongly(collapse: ir.Operation) -> bool:
    """Whether it may merge a dynamic axis with longer ones on both sides, alone or with others.

    To move a static slice through that, MLIR divides by the number that stands for "dynamic".
    """
    groups = [
        [size for axis in group if (size := op.operands[0].type.shape[axis]) != 1]
        for op in _foldable_makers("tensor.collapse_shape", collapse.result)
        for group in reassociation_of(op)
    ]
    has_outer = any(DYNAMIC in sizes[1:] for sizes in groups)
    return has_outer and any(DYNAMIC in sizes and sizes[-1] != DYNAMIC for sizes in groups)


def _is_exact_in_a_body(op: ir.Operation, owner: ir.Operation, extents: Sequence[int]) -> bool:
    if op.name in _MERGED_CASTS:
        return not _may_meet_a_lossy_cast(op, owner, extents)
    if op.name == "tensor.extract":  # MLIR would run the generator here, even if that loads.
        return not _may_come_from("tensor.generate", op.operands[0])
    return bool(op.name.startswith(_EXACT_DIALECTS))


def _may_come_from(name: str, tensor: ir.Value) -> bool:
    return any(True for _ in _foldable_makers(name, tensor))


def _foldable_makers(name: str, tensor: ir.Value) -> Iterator[ir.Operation]:
    def sources(value: ir.Value) -> list[ir.Value]:
        op = _foldable_maker(value)
        return [] if op is None else [each for each in op.operands if is_tensor(each.type)]

    makers = map(defining_op, post_order([tensor], sources))
    return (op for op in makers if op is not None and op.name == name)


def _foldable_maker(value: ir.Value) -> ir.Operation | None:
    """A linalg op is sure to stay only if it computes, and not just element by element."""
    op = defining_op(value)
    if op is None or not is_structured(op) or len(body(op).operations) == 1:
        return op
    return op if len(set(indexing_maps(op) or ())) == 1 else None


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
