"""A module under analysis: its functions, and their models in the order that calls demand."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property

from mlir import ir

from pydps._analysis.model.call_graph import Function, call_groups, find_functions
from pydps._analysis.model.function_model import Model
from pydps._analysis.model.summaries import Overlap, Summary
from pydps._analysis.model.symbolic import Symbols
from pydps._analysis.queries.overlap import Overlaps
from pydps._analysis.scan.recorder import Reading
from pydps._analysis.scan.scanner import scan
from pydps._analysis.scan.summarize import empty_summary, summarize, widened
from pydps._convention import SIZE_SUFFIXES
from pydps._errors import Error
from pydps._graphs import post_order
from pydps._mlir.diagnostics import printable
from pydps._mlir.ops import address_of, nested_ops
from pydps._options import Donation, FixedShape, Options

# After so many rounds, a recursive function's result sizes count as unknown.
_PATIENCE = 4


class Program:
    """A module's functions and their models, each worked out from the IR when first asked for."""

    def __init__(self, module: ir.Operation, reading: Reading, options: Options) -> None:
        self.module, self._reading, self._args_may_alias = module, reading, options.args_may_alias
        self._ops: dict[int, list[ir.Operation]] = {}
        self._scanned: dict[Function, Model] = {}
        self.summaries: dict[Function, Summary] = {}
        self.functions = find_functions(module, self._ops_in, anywhere=options.is_on_tensors)
        self.groups = call_groups(self.functions)
        self.defined = [function for function in self.functions if function.has_body]
        self.callees_first = [function for group in reversed(self.groups) for function in group]
        self.forget_models(())

    def forget_ops(self) -> None:
        self._ops = {}

    def forget_models(self, changed: Iterable[Function]) -> None:
        """Drop the models of these functions and of their callers, which rest on them."""
        for function in self.and_their_callers(changed):
            self._scanned.pop(function, None)
        self._models: dict[Function, Model] | None = None
        # Atoms name IR values, and an erased value's address may be used again.
        self._symbols = Symbols()

    @contextmanager
    def as_the_convention_sees_it(self) -> Iterator[None]:
        """Meanwhile the models know fewer ops, so that teaching pydps one changes no signature."""
        affected = [f for f, model in self.models.items() if model.hides_ops_from_signatures]
        self._see_through_all(affected, False)
        yield
        self._see_through_all(affected, True)

    def _see_through_all(self, affected: list[Function], is_on: bool) -> None:
        if affected:
            self._reading.sees_through_all = is_on
            self.forget_models(affected)

    def ops_of(self, function: Function) -> list[ir.Operation]:
        """The ops that `function` had before this pass, in order. Some may be marked."""
        return self._ops_in(function.op)

    def _ops_in(self, function: ir.Operation) -> list[ir.Operation]:
        address = address_of(function)
        if address not in self._ops:
            self._ops[address] = nested_ops(function)
        return self._ops[address]

    @cached_property
    def _by_place(self) -> dict[tuple[int, str], Function]:
        return {(address_of(each.op.parent), each.name): each for each in self.functions}

    def callee_of(self, op: ir.Operation) -> Function | None:
        """The function that `op` calls, wherever `op` is, or None unless it is a direct call."""
        holder, callee = op.parent if op.name == "func.call" else None, None
        while holder is not None and callee is None:
            callee = self._by_place.get((address_of(holder), op.attributes["callee"].value))
            holder = holder.parent
        return callee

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
            for group in reversed(self.groups):
                if group[0] not in self._scanned:
                    self._scan_group(group)
            self._models = {f: self._scanned[f] for group in self.groups for f in group}
            for model in self._models.values():
                model.overlaps, model.repeating = {}, set()
            for group in self.groups:
                self._tell_callees([self._scanned[function] for function in group])
        return self._models

    def _scan_group(self, group: list[Function]) -> None:
        """Functions that call each other are scanned until their summaries stop changing."""
        self.summaries.update((f, empty_summary(f)) for f in group if f.is_recursive)
        rounds, is_stable = 0, False
        while not is_stable:
            rounds, is_stable = rounds + 1, True
            for function in group:
                model = self._scanned[function] = self.scan(function)
                summary = summarize(model)
                if function.is_recursive:
                    previous = model.summary
                    summary = widened(summary, previous, rounds > _PATIENCE + len(group))
                    is_stable &= summary == previous
                self.summaries[function] = summary

    def _tell_callees(self, group: list[Model]) -> None:
        """Record in each callee's model what the calls in `group` make overlap."""
        callers = [(model, Overlaps(model, self._args_may_alias)) for model in group if model.calls]
        is_news = True
        while is_news:
            is_news = False
            for model, overlaps in callers:
                for site in model.calls:
                    callee = self._scanned[site.callee]
                    repeating = overlaps.repeating_at(site) - callee.repeating
                    pairs = {
                        pair: overlap
                        for pair, overlap in overlaps.at_call(site).items()
                        if overlap > callee.overlaps.get(pair, Overlap.NEVER)
                    }
                    callee.repeating |= repeating
                    callee.overlaps |= pairs
                    is_news |= model.function.is_recursive and bool(repeating or pairs)


def function_named(program: Program, request: Donation | FixedShape, verb: str) -> Function:
    defined = program.defined
    if request.function is None:
        found = [f for f in defined if f.is_public and not f.name.endswith(SIZE_SUFFIXES)]
        problem = f"{len(found)} functions are public; name one, as in @name:{request}"
    else:
        found = [function for function in defined if function.name == request.function]
        problem = f"{len(found) or 'no'} functions with a body have that name"
    if len(found) != 1:
        raise Error(printable(f"error: cannot {verb} {request}: {problem}"))
    return found[0]
