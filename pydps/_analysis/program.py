"""A module under analysis: its functions, and their models in the order that calls demand."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from mlir import ir

from pydps._analysis.model.call_graph import Function, call_groups, find_functions
from pydps._analysis.model.function_model import Model
from pydps._analysis.model.summaries import Overlap, Summary
from pydps._analysis.model.symbolic import Symbols
from pydps._analysis.queries.overlap import Overlaps
from pydps._analysis.scan.recorder import Reading
from pydps._analysis.scan.scanner import scan
from pydps._analysis.scan.summarize import empty_summary, summarize, widened
from pydps._graphs import post_order
from pydps._mlir.ops import address_of, nested_ops

# After so many rounds, a recursive function's result sizes count as unknown.
_PATIENCE = 4


class Program:
    """A module's functions and their models, each worked out from the IR when first asked for."""

    def __init__(self, module: ir.Operation, reading: Reading, args_may_alias: bool) -> None:
        self.module, self._reading, self._args_may_alias = module, reading, args_may_alias
        self._ops: dict[int, list[ir.Operation]] = {}
        self.forget_models()
        self.functions = find_functions(module, self._ops_in)
        self.groups = call_groups(self.functions)
        self.defined = [function for function in self.functions if function.has_body]
        self.callees_first = [function for group in reversed(self.groups) for function in group]

    def forget_ops(self) -> None:
        self._ops = {}

    def forget_models(self) -> None:
        self._models: dict[Function, Model] | None = None
        # Atoms name IR values, and an erased value's address may be used again.
        self._symbols = Symbols()
        self.summaries: dict[Function, Summary] = {}

    def ops_of(self, function: Function) -> list[ir.Operation]:
        """The ops that `function` had when the IR last changed hands, in the order of the text."""
        return self._ops_in(function.op)

    def _ops_in(self, function: ir.Operation) -> list[ir.Operation]:
        address = address_of(function)
        if address not in self._ops:
            self._ops[address] = nested_ops(function)
        return self._ops[address]

    def and_their_callers(self, functions: Iterable[Function]) -> set[Function]:
        """These, and all functions from which calls lead to one of them."""
        callers: dict[Function, list[Function]] = defaultdict(list)
        for caller in self.defined:
            for callee in caller.callees.values():
                callers[callee].append(caller)
        return set(post_order(functions, callers.__getitem__))

    def scan(self, function: Function) -> Model:
        return scan(self._reading, function, self._symbols, self.summaries)

    @property
    def models(self) -> dict[Function, Model]:
        """The model of each function, callers first, with what the calls say of each other."""
        if self._models is None:
            models = {f: m for group in reversed(self.groups) for f, m in self._scan_group(group)}
            for group in self.groups:
                self._tell_callees([models[function] for function in group], models)
            self._models = {f: models[f] for group in self.groups for f in group}
        return self._models

    def _scan_group(self, group: list[Function]) -> list[tuple[Function, Model]]:
        """Functions that call each other are scanned until their summaries stop changing."""
        self.summaries.update((function, empty_summary(function)) for function in group)
        rounds = 0
        while True:
            rounds += 1
            models, is_stable = [], True
            for function in group:
                models.append((function, model := self.scan(function)))
                summary, previous = summarize(model), model.summary
                if function.is_recursive:
                    summary = widened(summary, previous, rounds > _PATIENCE + len(group))
                    is_stable &= summary == previous
                self.summaries[function] = summary
            if is_stable:
                return models

    def _tell_callees(self, group: list[Model], models: Mapping[Function, Model]) -> None:
        """Record in each callee's model what the calls in `group` make overlap."""
        callers = [(model, Overlaps(model, self._args_may_alias)) for model in group if model.calls]
        is_news = True
        while is_news:
            is_news = False
            for model, overlaps in callers:
                for site in model.calls:
                    callee = models[site.callee]
                    repeating = overlaps.repeating_at(site) - callee.repeating
                    pairs = {
                        pair: overlap
                        for pair, overlap in overlaps.at_call(site).items()
                        if overlap > callee.overlaps.get(pair, Overlap.NEVER)
                    }
                    callee.repeating |= repeating
                    callee.overlaps |= pairs
                    is_news |= model.function.is_recursive and bool(repeating or pairs)
