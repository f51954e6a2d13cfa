"""Notes down each decision while the ops that it is about still exist."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from math import prod
from typing import Literal

from mlir import ir

from pydps._analysis.convention import RESULT
from pydps._analysis.decide import Plan
from pydps._analysis.functions import Function, ops_outside_functions
from pydps._analysis.lifetimes import NOMINAL_SIZE, estimated_bytes
from pydps._analysis.model import HAND_OVER, Kind, Model, Storage, Transfer, View
from pydps._analysis.order import Node
from pydps._analysis.program import Program
from pydps._analysis.reasons import Reason, Refusal
from pydps._analysis.regions import WHOLE
from pydps._analysis.results import Outcome
from pydps._analysis.waste import Waste
from pydps._analysis.workspace import WorkspacePlan, latest_definition, workspace_refusal
from pydps._mlir.diagnostics import Position
from pydps._mlir.elements import DataLayout
from pydps._mlir.ops import shape_of
from pydps._options import COPY_REMOVAL
from pydps._report.values import Decision

_TRAFFIC: dict[str, Literal["alloc", "copy"]] = {
    "memref.alloc": "alloc",
    "memref.alloca": "alloc",
    "memref.copy": "copy",
    "linalg.copy": "copy",
}


class Decisions:
    def __init__(self, program: Program) -> None:
        self._program = program
        self.all: list[Decision] = []
        # Why each copy stayed while it had a temporary. That may have moved elsewhere since.
        self._earlier_refusals: dict[int, Decision] = {}
        # Why each result that is still returned is, by its new number.
        self._returned: dict[Function, dict[int, Reason]] = {}

    def record_results(self, outcomes: Mapping[Function, Outcome]) -> None:
        for function, outcome in outcomes.items():
            if outcome.changes_signature or function not in self._returned:
                self._returned[function] = outcome.returned_by_new_number()

    def record_plan(self, plan: Plan) -> None:
        model = plan.setting.model
        copies = {copy.node.address: copy for copy in model.copies}
        for placement in plan.placements:
            self._removed_alloc(model, placement.allocation, placement.pattern)
            if placement.transfer and (copy := copies.get(placement.transfer.address)):
                self._removed_copy(model, copy, placement.pattern)
        for copy, refusal in plan.kept:
            if refusal.reason is not Reason.NO_TEMPORARY:
                decision = self._kept("copy", model, copy.node, copy.target.view, refusal)
                self._earlier_refusals[copy.node.address] = decision
        for transfer in plan.idle:
            if transfer.node.address in copies:
                self._removed_copy(model, transfer, COPY_REMOVAL)

    def record_waste(self, model: Model, waste: Waste) -> None:
        unread = set(waste.unread_temporaries)
        for storage in waste.unread_temporaries:
            self._removed_alloc(model, storage.view, COPY_REMOVAL)
        into_unread = [copy for copy in model.copies if copy.target.storage in unread]
        for copy in (*into_unread, *waste.unread_copies, *(copy for copy, _ in waste.refills)):
            self._removed_copy(model, copy, COPY_REMOVAL)

    def record_kept_copies(self, plans: Mapping[Function, Plan]) -> None:
        for plan in plans.values():
            model = plan.setting.model
            for copy, refusal in reversed(plan.kept):
                decision = self._kept("copy", model, copy.node, copy.target.view, refusal)
                if refusal.reason is Reason.NO_TEMPORARY:
                    decision = self._earlier_refusals.get(copy.node.address, decision)
                if remedy := _donation_for(model, copy):
                    decision = replace(decision, remedy=remedy)
                self.all.append(decision)

    def record_workspace(self, model: Model, plan: WorkspacePlan) -> None:
        for storage in plan.temporaries:
            self._removed_alloc(model, storage.view, "workspace")

    def record_kept_allocations(self, models: Mapping[Function, Model]) -> None:
        for model in models.values():
            for storage in model.temporaries():
                refusal = self._why_allocated(model, storage)
                self.all.append(
                    self._kept("alloc", model, storage.view.place, storage.view, refusal)
                )
            for node in model.left_alone:
                view, refusal = model.views[node.op.result], Refusal(Reason.NOT_MODELED)
                self.all.append(self._kept("alloc", model, node, view, refusal))
                if node.op.name == "bufferization.clone":
                    self.all.append(self._kept("copy", model, node, view, refusal))
        for op in ops_outside_functions(self._program.module):
            if op.name in _TRAFFIC:
                self.all.append(self._outside(op))

    def _outside(self, op: ir.Operation) -> Decision:
        type_, reason = [*op.operands, *op.results][-1].type, Reason.OUTSIDE_FUNCTION
        sizes = [NOMINAL_SIZE if size < 0 else size for size in shape_of(type_)]
        size = prod(sizes) * (DataLayout.at(op).size(type_.element_type) or 0)
        subject = "", self._program.locate(op.location), str(type_), size
        return Decision(
            _TRAFFIC[op.name],
            False,
            *subject,
            reason=reason.code,
            message=reason.message,
            remedy=reason.remedy,
        )

    def _why_allocated(self, model: Model, storage: Storage) -> Refusal:
        refusal = workspace_refusal(model, storage) or Refusal(Reason.INTERMEDIATE)
        for access in storage.accesses:
            if access.effect & HAND_OVER and access.node.op.name == "func.return":
                reasons = self._returned.get(model.function)
                if reasons is None:
                    return Refusal(Reason.PATTERN_OFF, access.node)
                reason = reasons.get(access.operand[1]) if access.operand else None
                reason = reason or next(iter(reasons.values()), Reason.RETURNED)
                if reason is Reason.DATA_DEPENDENT_SIZE:
                    return Refusal(reason, latest_definition(model, *storage.view.shape))
                return Refusal(reason, access.node)
        return refusal

    def _removed_alloc(self, model: Model, view: View, pattern: str) -> None:
        self._removed("alloc", model, model.definition_of(view.value), view, pattern)

    def _removed_copy(self, model: Model, copy: Transfer, pattern: str) -> None:
        self._removed("copy", model, copy.node, copy.target.view, pattern)

    def _removed(
        self, kind: Literal["alloc", "copy"], model: Model, node: Node, view: View, pattern: str
    ) -> None:
        if node.address not in self._program.ledger.introduced:
            self.all.append(Decision(kind, True, *self._subject(model, node, view), pattern))

    def _kept(
        self, kind: Literal["alloc", "copy"], model: Model, node: Node, view: View, refusal: Refusal
    ) -> Decision:
        reason, blocker = refusal
        has_blocker = blocker is not None and blocker.op is not None and reason.at_blocker
        return Decision(
            kind,
            False,
            *self._subject(model, node, view),
            reason=reason.code,
            message=reason.message,
            blocker=self._program.locate(blocker.op.location) if blocker and has_blocker else None,
            blocker_message=reason.at_blocker if has_blocker else "",
            remedy=reason.remedy,
        )

    def _subject(
        self, model: Model, node: Node, view: View
    ) -> tuple[str, Position | None, str, int]:
        position = self._program.locate(node.op.location)
        return (
            model.function.name,
            position,
            self._program.type_name(view.value.type),
            estimated_bytes(view),
        )


def _donation_for(model: Model, copy: Transfer) -> str | None:
    """The flag that lets a result start in the argument that it starts as a copy of."""
    source, target = copy.source.storage, copy.target.storage
    function = model.function
    if source.kind is not Kind.ARGUMENT or target.key not in function.out_params:
        return None
    is_whole = copy.source.region == copy.target.region == WHOLE
    if not is_whole or source.key in function.out_params or source.view.layout is None:
        return None
    if target.view.layout is None or source.view.layout.shape != target.view.layout.shape:
        return None
    assert isinstance(target.key, int)
    result = function.argument_attributes()[target.key][RESULT].value
    prefix = "" if function.is_public and len(function.siblings) == 1 else f"@{function.name}:"
    return f"--donate {prefix}{source.key}:{result}, if the caller can give up that argument"
