"""Tells when One-Shot Bufferize should skip its analysis.

The analysis is quadratic in the uses of tensors that share a buffer, and worse in a chain of
branches. Without it One-Shot copies before each write, and copy removal, which is linear, takes
those copies out again.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from mlir import ir

from pydps._mlir.ops import is_tensor
from pydps._stages.tensors.links import MATERIALIZE, VIEW_OPS, destination_index

_MAX_USES = 300
_MAX_JOINS = 24
_IDLE = ("linalg.index", "linalg.yield", "tensor.empty")


def analysis_is_too_slow(ops: Sequence[ir.Operation]) -> bool:
    joins = [
        op
        for op in ops
        if op.name.startswith("scf.") and any(is_tensor(r.type) for r in op.results)
    ]
    if len(ops) < _MAX_USES or len(joins) > _MAX_JOINS:
        return len(joins) > _MAX_JOINS
    uses: Counter[ir.Value] = Counter()
    origins: dict[ir.Value, ir.Value] = {}
    for op in ops:
        name = op.name
        if (
            name.startswith(("linalg.", "tensor.", "vector.transfer", "func.call"))
            and name not in _IDLE
        ):
            tensors = [origins.get(value, value) for value in op.operands]
            uses.update(tensors)
            index = 0 if name in VIEW_OPS else destination_index(op, 0)
            if index is not None and len(op.results):
                origins[op.results[0]] = tensors[index]
    return any(count > _MAX_USES and is_tensor(value.type) for value, count in uses.items())


def relies_on_analysis(op: ir.Operation) -> bool:
    """The op promises an update in place, which only the analysis delivers."""
    if op.name == MATERIALIZE:
        return bool(len(op.results))
    return bool(op.name == "bufferization.to_tensor" and "writable" in op.attributes)
