"""Each function's signature, counts and memory, before and after."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from mlir import ir

from pydps._analysis.functions import Function
from pydps._analysis.model import Model
from pydps._analysis.program import Program
from pydps._analysis.workspace import WorkspacePlan
from pydps._packing import lower_bound
from pydps._report import memory
from pydps._report.values import Buffer, FunctionReport, Totals


class Figures:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._before: dict[Function, memory.Usage] = {}
        self._after: dict[Function, memory.Usage] = {}
        self._workspaces: dict[Function, tuple[int, int, tuple[Buffer, ...]]] = {}

    def record_input(self, models: Mapping[Function, Model]) -> None:
        ignored = self._program.ledger.introduced
        self._before = memory.measure(self._program, models, memory.as_written, ignored)

    def record_workspace(self, model: Model, plan: WorkspacePlan) -> None:
        steps = memory.Steps(self._program, model)
        rows = zip(plan.temporaries, plan.items, plan.nominal_offsets, strict=True)
        buffers = tuple(steps.buffer(each, item.start, item.end - 1, at) for each, item, at in rows)
        self._workspaces[model.function] = (plan.nominal_size, lower_bound(plan.items), buffers)

    def record_output(self, models: Mapping[Function, Model]) -> None:
        self._after = memory.measure(self._program, models, memory.as_planned, set())

    def of(self, function: Function) -> FunctionReport:
        nothing = memory.Usage(Totals(), ())
        before, after = self._before.get(function, nothing), self._after.get(function, nothing)
        size, bound, placed = self._workspaces.get(function, (0, after.totals.peak_bytes, ()))
        totals = replace(after.totals, workspace_bytes=size, lower_bound_bytes=bound)
        signature = _signature_of(function)
        return FunctionReport(
            function.name, signature, before.totals, totals, before.buffers, after.buffers + placed
        )


def _signature_of(function: Function) -> str:
    def with_tags(type_: object, tags: Mapping[str, Any]) -> str:
        return f"{type_} {ir.DictAttr.get(dict(tags))}" if tags else str(type_)

    inputs = map(with_tags, (a.type for a in function.arguments), function.argument_attributes())
    results = map(with_tags, function.result_types, function.result_attributes())
    return f"({', '.join(inputs)}) -> ({', '.join(results)})"
