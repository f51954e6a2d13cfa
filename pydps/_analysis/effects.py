"""The table of what ops read and write. To teach pydps an op, add a row to `EFFECTS`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from mlir import ir

from pydps._analysis.model import CERTAIN, OVERWRITE, READ, USE, WRITE, Access, View
from pydps._analysis.order import Node
from pydps._analysis.recorder import Recorder
from pydps._analysis.regions import WHOLE, Span, narrowed
from pydps._analysis.symbolic import Expr, at_most
from pydps._mlir.ops import is_buffer

# Given no buffer and no region, these only compute their results.
PURE_DIALECTS = ("arith.", "complex.", "index.", "math.", "vector.")
_PURE_OPS = frozenset(
    {
        "affine.apply",
        "affine.delinearize_index",
        "affine.linearize_index",
        "affine.max",
        "affine.min",
        "affine.yield",
        "func.constant",
        "linalg.index",
        "linalg.yield",
        "memref.atomic_yield",
        "scf.reduce.return",
        "scf.yield",
        "tensor.dim",
        "ub.poison",
    }
)
# These touch no memory either, but a run can tell that they ran.
_OBSERVABLE_OPS = frozenset({"ub.unreachable", "vector.print"})

# Narrows an access to the elements that the op touches.
Footprint = Callable[[Recorder, Access, ir.Operation, int], None]


@dataclass(frozen=True)
class Effects:
    # What it does to each buffer operand, by number.
    operands: Mapping[int, int]
    footprint: Footprint | None = None
    # Its buffer results may be views of these operands.
    views: tuple[int, ...] = ()
    takes_any_layout: bool = True
    needs_alignment: bool = False
    # The run may not get past it, so it may be what makes the ops after it safe.
    may_stop: bool = False
    # Threads may use it to take turns with other memory.
    synchronizes: bool = False


def _starts(recorder: Recorder, op: ir.Operation, number: int, view: View) -> list[Expr]:
    after_buffer = list(op.operands)[number + 1 :]
    if op.name.startswith("affine."):
        return recorder.indices.of_map(op.attributes["map"].value, after_buffer)
    return [recorder.indices.of(value) for value in after_buffer[: len(view.shape)]]


def _element(recorder: Recorder, access: Access, op: ir.Operation, number: int) -> None:
    box = [Span(start, 1) for start in _starts(recorder, op, number, access.view)]
    recorder.narrow(access, narrowed(access.region, access.view.shape, box))


def _vector(recorder: Recorder, access: Access, op: ir.Operation, number: int) -> None:
    view, vector = access.view, (op.operands[0] if number else op.results[0]).type
    view.needs_unit_stride = access.node
    is_transfer = "permutation_map" in op.attributes
    rank = len(view.shape)
    element = view.value.type.element_type
    # LLVM packs the lanes of such a vector into fewer bytes than its elements have.
    is_packed = getattr(element, "width", 8) < 8
    if vector.scalable or vector.element_type != element or vector.rank > rank or is_packed:
        _scattered(recorder, access, op, number)
        return
    sizes = [1] * rank
    if is_transfer:
        for axis, size in zip(
            op.attributes["permutation_map"].value.results, vector.shape, strict=True
        ):
            if isinstance(axis, ir.AffineDimExpr):
                sizes[axis.position] = size
    else:
        sizes[rank - vector.rank :] = vector.shape
    box = list(map(Span, _starts(recorder, op, number, view), sizes))
    fits = all(
        at_most(span.last + 1, size) or (span.size == 1 and not is_transfer)
        for span, size in zip(box, view.shape, strict=True)
    )
    if not (fits or is_transfer):
        # In practice such a load or store runs on into the next row.
        _scattered(recorder, access, op, number)
        return
    recorder.narrow(access, narrowed(access.region, view.shape, box))
    if is_transfer:
        is_masked = op.attributes["operandSegmentSizes"][3] > 0
        if is_masked or not (fits or all(flag.value for flag in op.attributes["in_bounds"])):
            access.is_exact = False


def _scattered(recorder: Recorder, access: Access, op: ir.Operation, number: int) -> None:
    access.is_exact = False
    access.view.needs_type = access.node
    if not (access.view.layout and access.view.layout.plain and access.view.region == WHOLE):
        access.region = ()
        access.storage.needs_identity = access.node


EFFECTS: dict[str, Effects] = {
    "affine.load": Effects({0: READ}, _element),
    "affine.prefetch": Effects({0: USE}),
    "affine.store": Effects({1: OVERWRITE}, _element),
    "affine.vector_load": Effects({0: READ}, _vector),
    "affine.vector_store": Effects({1: OVERWRITE}, _vector),
    "cf.assert": Effects({}, may_stop=True),
    "linalg.softmax": Effects({0: READ, 1: OVERWRITE}),
    "memref.atomic_rmw": Effects({1: READ | WRITE}, _element, synchronizes=True),
    "memref.dim": Effects({0: USE}),
    "memref.generic_atomic_rmw": Effects({0: READ | WRITE}, _element, synchronizes=True),
    "memref.load": Effects({0: READ}, _element),
    "memref.prefetch": Effects({0: USE}),
    "memref.rank": Effects({0: USE}),
    "memref.store": Effects({1: OVERWRITE}, _element),
    "scf.forall.in_parallel": Effects({}),
    "scf.reduce": Effects({}),
    "vector.compressstore": Effects({0: WRITE}, _scattered),
    "vector.expandload": Effects({0: READ}, _scattered),
    "vector.gather": Effects({0: READ}, _scattered),
    "vector.load": Effects({0: READ}, _vector),
    "vector.mask": Effects({}),
    "vector.maskedload": Effects({0: READ}, _scattered),
    "vector.maskedstore": Effects({0: WRITE}, _scattered),
    "vector.scatter": Effects({0: WRITE}, _scattered),
    "vector.store": Effects({1: OVERWRITE}, _vector),
    "vector.transfer_read": Effects({0: READ}, _vector),
    "vector.transfer_write": Effects({1: OVERWRITE}, _vector),
}


def is_harmless(op: ir.Operation) -> bool:
    """Whether it is known to touch no memory."""
    name = op.name
    if not (name in _PURE_OPS or name in _OBSERVABLE_OPS or name.startswith(PURE_DIALECTS)):
        return False
    if name in _ALWAYS_SCALAR:
        return True
    values = (*op.operands, *op.results)
    return not len(op.regions) and not any(is_buffer(value.type) for value in values)


def only_computes(op: ir.Operation) -> bool:
    """Whether it is known to do nothing but give its results."""
    return op.name not in _OBSERVABLE_OPS and is_harmless(op)


# The commonest ops in the bodies of linalg ops; they cannot take a buffer.
_ALWAYS_SCALAR = frozenset({"arith.addf", "arith.cmpf", "arith.divf", "arith.mulf", "arith.subf"})


def read_effects(recorder: Recorder, node: Node, op: ir.Operation, effects: Effects) -> None:
    """Record `op`, which is the op of `node` or else one in its body."""
    accesses = {}
    if effects.may_stop:
        recorder.may_stop(node)
    for number, value in enumerate(op.operands):
        if not is_buffer(value.type):
            continue
        effect = effects.operands.get(number)
        if op is not node.op and effect is not None:
            effect &= ~CERTAIN
        access = recorder.operand(node, number, READ | WRITE if effect is None else effect, op)
        accesses[number] = access
        if effect is None:
            recorder.capture(node, access.view)
            recorder.model.stores_buffers |= op.name.endswith(".store")
        elif effects.footprint and op is node.op:
            effects.footprint(recorder, access, op, number)
        elif effects.footprint in (_vector, _scattered):
            _scattered(recorder, access, op, number)
        if effects.synchronizes and not all(s.is_local for s, _ in access.storage.backing()):
            recorder.meet_other_code(node)
        if not effects.takes_any_layout:
            access.view.needs_type = node
        if alignment := op.attributes.get("alignment"):
            access.storage.rely_on_alignment(node, getattr(alignment, "value", 1))
        elif effects.needs_alignment:
            access.storage.rely_on_alignment(node, 1)
    for result in op.results:
        if is_buffer(result.type):
            viewed = [accesses[number].view for number in effects.views if number in accesses]
            if viewed:
                recorder.alias(result, node, viewed).may_repeat = True
            else:
                recorder.unknown(result, node)
