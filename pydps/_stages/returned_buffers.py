"""Frees the buffers that a function used to hand to its caller, and now only copies out.

The last stage frees a plain temporary by itself. These are the others: those whose address is
kept, and those that control flow picks.
"""

from __future__ import annotations

from collections.abc import Sequence

from mlir import ir

from pydps._analysis.ledger import Ledger
from pydps._analysis.model import Kind, Model, Storage
from pydps._analysis.order import dominates
from pydps._analysis.reasons import Reason
from pydps._mlir.ops import Builder, address_of, integer

_OWNED = (Kind.HEAP, Kind.RECEIVED)


def free_results(ledger: Ledger, model: Model, end: ir.Operation, kept: Sequence[int]) -> None:
    """`end` is a return, and `kept` are the operands that it will keep."""
    views = {n: view for n, value in enumerate(end.operands) if (view := model.views.get(value))}
    accounted = [views.pop(number) for number in kept if number in views]
    for view in views.values():
        roots = _roots(view.storage)
        owned = [root for root in roots if root.kind in _OWNED]
        is_shared = any(root in roots for other in accounted for root in _roots(other.storage))
        # Its callers did without a dealloc, which MLIR cannot lower outside the default space.
        if view.value.type.memory_space is not None and model.function.is_called:
            continue
        if (
            (view.storage.pin or view.storage.kind is Kind.ALIAS)
            and owned == roots
            and not is_shared
        ):
            Builder.before(end).dealloc(view.storage.view.value)
        elif owned:
            ledger.owed_frees.update(root.view.value for root in owned if not root.capture)
            if any(map(_is_carried, owned)):
                others = [other.value for other in accounted]
                tag = Builder.before(end).placeholder(view.value.type, view.value, *others)
                ledger.retired.add(address_of(tag))
                ledger.result_tags.append(tag)
        accounted.append(view)


def free_undecided_results(ledger: Ledger, model: Model) -> None:
    """Where only the run can tell if a result is an allocation of its own, compare addresses."""
    for tag in ledger.result_tags:
        node = model.nodes.get(address_of(tag))
        if node is None:
            continue
        buffer, *others = tag.operands
        roots = _roots(model.views[buffer].storage)
        # Those that the last stage frees, and those that are not ours to free.
        settled = [root for root in roots if not (root.kind in _OWNED and root.pin)]
        is_comparable = all(r.view.value and dominates(r.view.place, node) for r in settled)
        if any(map(_is_carried, roots)) and is_comparable:
            _free_unless_among(
                Builder.before(tag), buffer, [*others, *(r.view.value for r in settled)]
            )


def _roots(storage: Storage) -> list[Storage]:
    return list(dict.fromkeys(root for root, _ in storage.backing()))


def _is_carried(storage: Storage) -> bool:
    """A join or a call that may also return something else has it."""
    is_tied = storage.pin is not None and storage.pin.reason in (Reason.CARRIED, Reason.RETURNED)
    return is_tied and not storage.capture


def _free_unless_among(builder: Builder, buffer: ir.Value, others: Sequence[ir.Value]) -> None:
    def address(value: ir.Value) -> ir.Value:
        return builder.value("memref.extract_aligned_pointer_as_index", [value], ir.IndexType.get())

    own, bit, not_equal = address(buffer), ir.IntegerType.get_signless(1), integer(1)
    is_new = builder.value("arith.constant", [], bit, value=ir.BoolAttr.get(True))
    for other in others:
        differs = builder.value("arith.cmpi", [own, address(other)], bit, predicate=not_equal)
        is_new = builder.value("arith.andi", [is_new, differs], bit)
    branch = builder.op("scf.if", [is_new], regions=2)
    inside = Builder(ir.InsertionPoint(branch.regions[0].blocks.append()), branch.location)
    inside.dealloc(buffer)
    inside.op("scf.yield")
