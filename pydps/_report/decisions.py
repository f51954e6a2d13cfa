"""Notes down each decision while the ops that it is about still exist."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from math import prod
from typing import Any, Literal

from mlir import ir

from pydps._analysis.model.call_graph import Function, ops_outside_functions
from pydps._analysis.model.function_model import Model, Transfer
from pydps._analysis.model.order import Node
from pydps._analysis.model.reasons import Reason, Refusal
from pydps._analysis.model.storage import Storage, View
from pydps._analysis.ops.annotations import INTRODUCED
from pydps._analysis.ops.effects import HAND_OVER
from pydps._analysis.placement.decide import Plan
from pydps._analysis.placement.result_plans import ResultPlan
from pydps._analysis.placement.waste import Waste
from pydps._analysis.placement.workspace_plans import WorkspacePlan, workspace_refusal
from pydps._analysis.queries.lifetimes import NOMINAL_SIZE, estimated_bytes
from pydps._frontends.source import Source
from pydps._mlir.diagnostics import Position
from pydps._mlir.elements import DataLayout
from pydps._mlir.ops import shape_of
from pydps._options import COPY_REMOVAL, Options
from pydps._report.advice import Advice, advice_on_allocation, advice_on_copy
from pydps._report.values import Decision

_TRAFFIC: dict[str, Literal["alloc", "copy"]] = {
    "memref.alloc": "alloc",
    "memref.alloca": "alloc",
    "memref.copy": "copy",
    "linalg.copy": "copy",
}


class Decisions:
    def __init__(self, source: Source) -> None:
        self._locate, self._type_name = source.locate, cache(str)
        self.all: list[Decision] = []
        # For some of them, by number, what might help. The driver tries it.
        self.advice: dict[int, list[Advice]] = {}
        # Why each copy stayed while it had a temporary. That may have moved elsewhere since.
        self._earlier_refusals: dict[int, tuple[Decision, list[Advice]]] = {}
        # Why each result that is still returned is, by its new number.
        self._returned: dict[Function, dict[int, Reason]] = {}

    def record_results(self, plans: Mapping[Function, ResultPlan]) -> None:
        for function, plan in plans.items():
            if plan.changes_signature or function not in self._returned:
                self._returned[function] = plan.returned_by_new_number()

    def record_plan(self, plan: Plan) -> None:
        model = plan.context.model
        copies = {copy.node.address: copy for copy in model.copies}
        for placement in plan.placements:
            self._removed_alloc(model, placement.allocation, placement.pattern)
            if placement.transfer and (copy := copies.get(placement.transfer.address)):
                self._removed_copy(model, copy, placement.pattern)
        for copy, refusal in plan.kept:
            if refusal.reason is not Reason.NO_TEMPORARY:
                self._earlier_refusals[copy.node.address] = self._kept_copy(plan, copy, refusal)
        for transfer in plan.idle:
            if transfer.node.address in copies:
                self._removed_copy(model, transfer, COPY_REMOVAL)

    def record_waste(self, model: Model, waste: Waste) -> None:
        unread = set(waste.unread_temporaries)
        for storage in waste.unread_temporaries:
            self._removed_alloc(model, storage.view, COPY_REMOVAL)
        into_unread = [copy for copy in model.copies if copy.target.storage in unread]
        for copy in (*into_unread, *waste.gone_copies):
            self._removed_copy(model, copy, COPY_REMOVAL)

    def record_kept_copies(self, plans: Iterable[Plan]) -> None:
        for plan in plans:
            for copy, refusal in reversed(plan.kept):
                decision, advice = self._kept_copy(plan, copy, refusal)
                if refusal.reason is Reason.NO_TEMPORARY and (
                    earlier := self._earlier_refusals.get(copy.node.address)
                ):
                    decision, advice = earlier[0], advice + earlier[1]
                self._add(decision, advice)

    def _kept_copy(
        self, plan: Plan, copy: Transfer, refusal: Refusal
    ) -> tuple[Decision, list[Advice]]:
        model = plan.context.model
        decision = self._kept("copy", model, copy.node, copy.target.view, refusal)
        return decision, advice_on_copy(model, copy, refusal, plan.context.options)

    def _add(self, decision: Decision, advice: list[Advice]) -> None:
        self.advice[len(self.all)] = advice
        self.all.append(decision)

    def record_workspaces(self, model: Model, plans: list[WorkspacePlan]) -> None:
        for storage in (storage for plan in plans for storage in plan.temporaries):
            self._removed_alloc(model, storage.view, "workspace")

    def record_kept_allocations(
        self, module: ir.Operation, models: Iterable[Model], options: Options
    ) -> None:
        for model in models:
            for storage in model.temporaries():
                refusal = self._why_allocated(model, storage, options)
                decision = self._kept("alloc", model, storage.view.place, storage.view, refusal)
                self._add(decision, advice_on_allocation(model, refusal, options))
            for node in model.left_alone:
                view, refusal = model.views[node.op.result], Refusal(Reason.NOT_MODELED)
                self.all.append(self._kept("alloc", model, node, view, refusal))
                if node.op.name == "bufferization.clone":
                    self.all.append(self._kept("copy", model, node, view, refusal))
        for op in ops_outside_functions(module):
            if op.name in _TRAFFIC:
                self.all.append(self._outside(op))

    def _outside(self, op: ir.Operation) -> Decision:
        type_, reason = [*op.operands, *op.results][-1].type, Reason.OUTSIDE_FUNCTION
        sizes = [NOMINAL_SIZE if size < 0 else size for size in shape_of(type_)]
        size = prod(sizes) * (DataLayout.at(op).size(type_.element_type) or 0)
        subject = "", self._locate(op.location), str(type_), size
        return Decision(_TRAFFIC[op.name], False, *subject, **_texts_of(reason))

    def _why_allocated(self, model: Model, storage: Storage, options: Options) -> Refusal:
        refusal = workspace_refusal(model, storage, options) or Refusal(Reason.INTERMEDIATE)
        for access in storage.accesses:
            if access.effect & HAND_OVER and access.node.op.name == "func.return":
                reasons = self._returned.get(model.function)
                if reasons is None:
                    return Refusal(Reason.PATTERN_OFF, access.node)
                reason = reasons.get(access.operand[1]) if access.operand else None
                reason = reason or next(iter(reasons.values()), Reason.RETURNED)
                if reason is Reason.DATA_DEPENDENT_SIZE:
                    return Refusal(reason, model.latest_definition(*storage.view.shape))
                return Refusal(reason, access.node)
        return refusal

    def _removed_alloc(self, model: Model, view: View, pattern: str) -> None:
        self._removed("alloc", model, model.definition_of(view.value), view, pattern)

    def _removed_copy(self, model: Model, copy: Transfer, pattern: str) -> None:
        self._removed("copy", model, copy.node, copy.target.view, pattern)

    def _removed(
        self, kind: Literal["alloc", "copy"], model: Model, node: Node, view: View, pattern: str
    ) -> None:
        if INTRODUCED not in node.op.attributes:
            self.all.append(Decision(kind, True, *self._subject(model, node, view), pattern))

    def _kept(
        self, kind: Literal["alloc", "copy"], model: Model, node: Node, view: View, refusal: Refusal
    ) -> Decision:
        reason, blocker = refusal
        decision = Decision(kind, False, *self._subject(model, node, view), **_texts_of(reason))
        if blocker is None or blocker.op is None or not reason.at_blocker:
            return decision
        position = self._locate(blocker.op.location)
        return replace(decision, blocker=position, blocker_message=reason.at_blocker)

    def _subject(
        self, model: Model, node: Node, view: View
    ) -> tuple[str, Position | None, str, int]:
        position = self._locate(node.op.location)
        return (
            model.function.name,
            position,
            self._type_name(view.value.type),
            estimated_bytes(view),
        )


def _texts_of(reason: Reason) -> dict[str, Any]:
    return {"reason": reason.code, "message": reason.message, "remedy": reason.remedy}
