"""Finds the generics that read each element of a tensor into the same place.

torch-mlir spells a broadcast of dynamic sizes as a gather, which most often does just that.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from mlir import ir

from pydps._analysis.ops.size_multiples import Multiple, SizeMultiples
from pydps._mlir.ops import body, constant_of, defining_op, ops_in, terminator_of

_EQUAL = 0
_IN_A_GATHER = ("arith.cmpi", "arith.constant", "arith.select", "linalg.index", "tensor.extract")


def idle_gathers(ops: Iterable[ir.Operation]) -> Iterator[ir.Operation]:
    """`ops` are those of a function, in order."""
    sizes = SizeMultiples()
    for op in ops:
        sizes.read(op)
        if op.name == "linalg.generic" and _is_idle(op, sizes):
            yield op


def gathered_by(op: ir.Operation) -> ir.Value:
    return terminator_of(body(op)).operands[0].owner.operands[0]


def _is_idle(op: ir.Operation, sizes: SizeMultiples) -> bool:
    *inner, end = ops_in(body(op))
    reads = [each for each in inner if each.name == "tensor.extract"]
    if len(op.operands) != 1 or len(reads) != 1 or any(o.name not in _IN_A_GATHER for o in inner):
        return False
    source, *indices = reads[0].operands
    return bool(
        list(op.results.types) == [source.type]
        and list(end.operands) == [reads[0].result]
        and op.attributes["indexing_maps"][0].value == ir.AffineMap.get_identity(len(indices))
        and all(
            sizes.along(source, axis) == (size := sizes.along(op.operands[0], axis))
            and _is_the_loop(index, op, axis, size, sizes)
            for axis, index in enumerate(indices)
        )
    )


def _is_the_loop(
    index: ir.Value, op: ir.Operation, axis: int, size: Multiple, sizes: SizeMultiples
) -> bool:
    """Whether it is `linalg.index axis`, or 0 in its place where the size is 1."""
    if constant_of(index) == 0:
        return size == Multiple(None, 1)
    maker = defining_op(index)
    if maker is not None and maker.name == "arith.select":
        test, zero, index = maker.operands
        comparison, maker = defining_op(test), defining_op(index)
        if not (
            constant_of(zero) == 0
            and comparison is not None
            and comparison.name == "arith.cmpi"
            and comparison.attributes["predicate"].value == _EQUAL
            and list(map(sizes.of, comparison.operands)) == [size, Multiple(None, 1)]
        ):
            return False
    is_index = maker is not None and maker.name == "linalg.index" and maker.parent == op
    return bool(maker is not None and is_index and maker.attributes["dim"].value == axis)
