"""A module under analysis: its functions, and their models in the order that calls demand."""

from __future__ import annotations

from collections.abc import Callable

from mlir import ir

from pydps._analysis.calls import empty_summary, summarize
from pydps._analysis.declared import read_declared
from pydps._analysis.functions import (
    Function,
    Returned,
    Summary,
    Use,
    call_groups,
    find_functions,
    symbols_of,
)
from pydps._analysis.ledger import Ledger
from pydps._analysis.linalg import KnownMaps, Structure, structure_of
from pydps._analysis.model import CERTAIN, READ, Model
from pydps._analysis.order import Node
from pydps._analysis.overlap import Overlaps
from pydps._analysis.scan import scan
from pydps._analysis.symbolic import Symbols
from pydps._mlir.diagnostics import Position
from pydps._mlir.layouts import Layout
from pydps._options import Options

# After so many rounds, a recursive function's result sizes count as unknown.
_PATIENCE = 4


class Program:
    def __init__(
        self,
        module: ir.Operation,
        options: Options,
        locate: Callable[[ir.Location], Position | None],
    ) -> None:
        self.module, self.options, self.locate = module, options, locate
        self.declared = read_declared(options.effects)
        self.functions = find_functions(module)
        self.groups = call_groups(self.functions)
        self.ledger = Ledger()
        self.symbols = Symbols()
        self.layouts: dict[ir.Type, Layout | None] = {}
        self.known_maps: KnownMaps = {}
        self._type_names: dict[ir.Type, str] = {}
        self._structures: dict[int, Structure | None] = {}

    def structure_of(self, node: Node) -> Structure | None:
        """Remembered, which is safe because only the last stage erases a linalg op."""
        op, known = node.op, self._structures
        if node.address not in known:
            is_on_buffers = len(op.regions) and not len(op.results)
            known[node.address] = structure_of(op, self.known_maps) if is_on_buffers else None
        return known[node.address]

    def forget_ops(self) -> None:
        """Call this after a scan if linalg ops may yet be erased, since addresses are reused."""
        self._structures.clear()

    def find_new_symbols(self) -> None:
        for function in {id(function.siblings): function for function in self.functions}.values():
            function.siblings.update(symbols_of(function.op.parent.operation))

    def type_name(self, type_: ir.Type) -> str:
        if type_ not in self._type_names:
            self._type_names[type_] = str(type_)
        return self._type_names[type_]

    def scan(self, function: Function) -> Model:
        return scan(self, function)

    def scan_all(self) -> dict[Function, Model]:
        """Models of all functions, callers first; summaries go up and overlaps come down."""
        # Atoms name IR values, and an erased value's address may be used again.
        self.symbols = Symbols()
        models: dict[Function, Model] = {}
        for group in reversed(self.groups):
            models.update(self._scan_group(group))
        for function in models:
            function.overlaps = {}
        for group in self.groups:
            callers = [
                (models[function], Overlaps(models[function], self.options.args_may_alias))
                for function in group
                if models[function].calls
            ]
            is_news = True
            while is_news:
                news = [
                    over.pass_to_callee(site) for model, over in callers for site in model.calls
                ]
                is_news = group[0].is_recursive and any(news)
        return {function: models[function] for group in self.groups for function in group}

    def _scan_group(self, group: list[Function]) -> dict[Function, Model]:
        for function in group:
            function.summary = empty_summary(function)
        rounds = 0
        while True:
            rounds += 1
            models, is_stable = {}, True
            for function in group:
                models[function] = self.scan(function)
                summary, previous = summarize(models[function]), function.summary
                if function.is_recursive and previous:
                    summary = _widened(summary, previous, rounds > _PATIENCE + len(group))
                    is_stable &= summary == previous
                function.summary = summary
            if is_stable:
                return models


def _widened(summary: Summary, previous: Summary, gives_up: bool) -> Summary:
    """Only ever more cautious than `previous`, so that the search ends."""
    uses = dict(summary.uses)
    for key, old in previous.uses.items():
        new = uses.get(key, old)
        effect = (old.effect | new.effect) & ~CERTAIN | old.effect & new.effect & CERTAIN
        uses[key] = Use(
            effect & ~CERTAIN if effect & READ else effect,
            old.captures or new.captures,
            old.needs_identity or new.needs_identity,
            max(old.alignment, new.alignment),
        )
    results = []
    for new_result, old_result in zip(summary.results, previous.results, strict=True):
        pairs = zip(new_result.numbers, old_result.numbers, strict=False)
        numbers = [None if old is None or (gives_up and new != old) else new for new, old in pairs]
        is_settled = not gives_up or new_result.whole_argument == old_result.whole_argument
        results.append(
            Returned(
                new_result.shared | old_result.shared,
                new_result.fresh | old_result.fresh if gives_up else new_result.fresh,
                new_result.is_captured or old_result.is_captured,
                new_result.whole_argument if is_settled else None,
                tuple(numbers),
                new_result.is_window or old_result.is_window,
                new_result.may_repeat or old_result.may_repeat,
                max(new_result.alignment, old_result.alignment),
                new_result.may_be_absent or old_result.may_be_absent,
            )
        )
    return summary._replace(uses=uses, results=tuple(results))
