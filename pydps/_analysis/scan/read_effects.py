"""Reads the ops that have a row in the table of effects, or that the user has declared."""

from itertools import islice

from mlir import ir

from pydps._analysis.model.function_model import Elementwise
from pydps._analysis.model.order import Node
from pydps._analysis.model.storage import Access
from pydps._analysis.model.subsets import WHOLE, Span, narrowed
from pydps._analysis.model.symbolic import at_most
from pydps._analysis.ops.effects import (
    CERTAIN,
    ELEMENT,
    READ,
    SCATTERED,
    USE,
    VECTOR,
    WRITE,
    Effects,
)
from pydps._analysis.scan.recorder import Recorder
from pydps._mlir.ops import is_buffer

# Of the loads before a store, so many are tried as a place for its buffer.
_MAX_INPUTS = 4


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
            _NARROWING[effects.footprint](recorder, access, op, number)
        elif effects.footprint in (VECTOR, SCATTERED):
            _scattered(recorder, access, op, number)
        if effects.synchronizes and not all(s.is_local for s in access.storage.roots()):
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


def _element(recorder: Recorder, access: Access, op: ir.Operation, number: int) -> None:
    box = [
        Span(start, 1) for start in recorder.indices.of_access(op, number, len(access.view.shape))
    ]
    recorder.narrow(access, narrowed(access.subset, access.view.shape, box))
    _pair_up(recorder, access, box)


def _pair_up(recorder: Recorder, access: Access, box: list[Span]) -> None:
    """Pair a store with the loads at the same indices: an elementwise op, spelled out."""
    model, node, view = recorder.model, access.node, access.view
    is_all = all(span == Span(0, size) for span, size in zip(box, view.shape, strict=True))
    if not (node.scope.repeats or is_all):
        return
    loads = recorder.loads[node.scope, view.shape, tuple(box)]
    if access.effect == READ:
        loads[view] = access
        return
    inputs = [
        load
        for load in islice(reversed(loads.values()), _MAX_INPUTS)
        if load.storage is not access.storage
        and any(each.subset == WHOLE and each.storage.is_temporary for each in (load.view, view))
        and not model.stop_between(load.node.position, node.position)
    ]
    if inputs:
        output, *uses = (recorder.access(a.node, a.view, USE, a.operand) for a in (access, *inputs))
        model.in_step.append(Elementwise(uses, output))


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
    box = list(map(Span, recorder.indices.of_access(op, number, rank), sizes))
    fits = all(
        at_most(span.last + 1, size) or (span.size == 1 and not is_transfer)
        for span, size in zip(box, view.shape, strict=True)
    )
    if not (fits or is_transfer):
        # In practice such a load or store runs on into the next row.
        _scattered(recorder, access, op, number)
        return
    recorder.narrow(access, narrowed(access.subset, view.shape, box))
    _pair_up(recorder, access, box)
    if is_transfer:
        is_masked = op.attributes["operandSegmentSizes"][3] > 0
        if is_masked or not (fits or all(flag.value for flag in op.attributes["in_bounds"])):
            access.is_exact = False


def _scattered(recorder: Recorder, access: Access, op: ir.Operation, number: int) -> None:
    access.is_exact = False
    access.view.needs_type = access.node
    if not (access.view.layout and access.view.layout.plain and access.view.subset == WHOLE):
        access.subset = WHOLE
        access.storage.needs_identity = access.node


_NARROWING = {ELEMENT: _element, VECTOR: _vector, SCATTERED: _scattered}
