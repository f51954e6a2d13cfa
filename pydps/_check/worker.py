"""The part of a check that runs in the child process."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, partial

from mlir import ir

from pydps._check.calling_convention import Convention, align_with, read_convention
from pydps._check.child import Send, run_in_child
from pydps._check.compiled import Program
from pydps._check.donated_arguments import read_donations
from pydps._check.execution import Runner, Setup
from pydps._check.heap import JUNK
from pydps._check.inputs import DOMAINS, Domain, Inputs, Variant, conform
from pydps._check.symbols import (
    RESULT_DIMS,
    Function,
    find_functions,
    public_entries,
    resolve_entry,
)
from pydps._check.trial import ORIGINAL, REWRITTEN, Pairing, Trial
from pydps._check.value_types import Array
from pydps._check.varying import find_variants
from pydps._check.verdicts import CannotRun, FunctionResult
from pydps._errors import Error
from pydps._frontends.source import Source, new_context
from pydps._options import Options

# The share of the time-out that the search for other sizes may take at each step.
_PATIENCE = 0.5
_WARM_UP = "func.func @warm_up(%a: tensor<1xf32>) -> tensor<1xf32> { return %a : tensor<1xf32> }"


@dataclass(frozen=True)
class Job:
    before: Source
    after: Source
    entry: str | None
    seed: int
    runs: int
    dim: int | None
    given: dict[int, Array]
    options: Options
    timeout: float


@dataclass(frozen=True)
class Entries:
    names: list[str]


@dataclass(frozen=True)
class Step:
    """What the child is about to do, to blame if it dies. `run` is empty while compiling."""

    names: tuple[str, ...]
    side: str
    run: str = ""
    domain: Domain = DOMAINS[-1]


@dataclass
class Lessons:
    """What the deaths of earlier children tell the next to do otherwise."""

    compile_together: bool = True
    domains_left: dict[str, tuple[Domain, ...]] = field(default_factory=dict)


class TooManyTemporaries:
    """The child gives up: copying on every write takes too much memory."""


@cache
def shared_context(allow_unregistered: bool) -> ir.Context:
    """The context, made in the parent so that every child starts with dialects and libraries."""
    context = new_context(allow_unregistered)
    module = ir.Module.parse(_WARM_UP, context)
    functions = find_functions(module)
    convention = read_convention(functions, "warm_up")
    inputs = Inputs([parameter.type for parameter in convention.inputs], {}, seed=0, dim=1)
    program = Program(module.operation, [convention], watched=True)
    Runner(program).run(convention, Setup(inputs.make(0, "mixed"), junk=0), {})
    return context


class Worker:
    def __init__(self, job: Job, send: Send, lessons: Lessons) -> None:
        self._job, self._send, self._lessons = job, send, lessons
        context = shared_context(job.options.allow_unregistered_dialect)
        self._modules = job.before.parse(context), job.after.parse(context)
        self._before, self._after = map(find_functions, self._modules)

    def entries(self) -> list[str]:
        if self._job.entry is None:
            return public_entries(self._before)
        return [resolve_entry(self._before, self._job.entry)]

    def check(self, names: list[str], together: bool) -> None:
        """Send one result for each name. Compiling `together` is faster."""
        groups: dict[str, list[Pairing]] = {}
        for name in names:
            try:
                pairing = self._pair(name)
            except CannotRun as error:
                self._send(FunctionResult(name, "unchecked", error.cause))
            else:
                groups.setdefault(self._before[name].scope if together else name, []).append(
                    pairing
                )
        for group in groups.values():
            self._check_group(group)

    def _pair(self, name: str) -> Pairing:
        if name not in self._after:
            raise CannotRun(f"{REWRITTEN} does not define it")
        function = self._before[name]
        before, tagged = read_convention(self._before, name), read_convention(self._after, name)
        if function.is_public and not tagged.result_dims and _has_dynamic_out_param(tagged):
            raise CannotRun(f"{REWRITTEN} has a dynamic out-param, but no @{name}{RESULT_DIMS}")
        donations = read_donations(function, self._job.options)
        after = align_with(before, tagged, donations.results, donations.lent)
        return Pairing(
            name,
            donations.granted_in(before),
            after,
            donated=donations.taken_in(after),
            used_once=_used_once(function, before),
        )

    def _check_group(self, group: list[Pairing]) -> None:
        names = tuple(pairing.name for pairing in group)
        inputs = [self._inputs(pairing) for pairing in group]
        try:
            runners = [
                self._compile(ORIGINAL, self._before, names, [each.before for each in group]),
                self._compile(REWRITTEN, self._after, names, [each.after for each in group]),
            ]
        except CannotRun as error:
            if len(group) == 1:
                self._send(FunctionResult(names[0], "unchecked", error.cause))
            else:
                self.check(list(names), together=False)
            return
        for pairing, values in zip(group, inputs, strict=True):
            domains = self._lessons.domains_left.get(pairing.name, DOMAINS)
            announce = partial(self._announce_run, pairing.name)
            try:
                result = self._try(
                    pairing, values, Trial(pairing, runners, values, domains, announce)
                )
            except CannotRun as error:
                result = FunctionResult(pairing.name, "unchecked", error.cause)
            except (MemoryError, OverflowError):
                result = FunctionResult(pairing.name, "unchecked", "its buffers do not fit memory")
            self._send(result)

    def _try(self, pairing: Pairing, inputs: Inputs, trial: Trial) -> FunctionResult:
        calls = trial.calls_needed(self._job.runs)
        twins = trial.twin_inputs() if self._job.options.args_may_alias else {}
        difference = trial.find_difference(calls) or (twins and trial.find_difference(calls, twins))
        if not difference and (inputs.extents or inputs.has_integer_arrays):
            calls = trial.calls_needed(1)
            found = self._search_in_child(pairing, inputs, trial.domain, calls)
            variants = [] if isinstance(found, str) else found
            for variant in variants:
                difference = difference or trial.find_difference(calls, variant=variant)
            if len(inputs.extents) > 1 and not any(variant.extents for variant in variants):
                why = found if isinstance(found, str) else f"{ORIGINAL} took no others"
                trial.notes["sizes"] = f"its dynamic sizes and indices were not varied: {why}"
        return difference or trial.conclude()

    def _search_in_child(
        self, pairing: Pairing, inputs: Inputs, domain: Domain, calls: int
    ) -> list[Variant] | str:
        """Other inputs that the original takes, or why they could not be looked for."""
        found: list[list[Variant]] = []

        def search(send: Send) -> None:
            scope = self._before[pairing.name].op.parent
            runner = Runner(Program(scope, [pairing.before], watched=True, asserts_bounds=True))
            runner.heap.on_too_many_temporaries = os.abort

            def is_accepted(variant: Variant) -> bool:
                send(None)  # The search goes on.
                setups = (Setup(inputs.make(run, domain, variant), JUNK[0]) for run in range(calls))
                work = partial(_run_or_abort, runner, pairing, setups)
                return run_in_child(work, send, self._job.timeout * _PATIENCE / 2) is None

            send(find_variants(inputs, is_accepted))

        def receive(message: object) -> None:
            self._announce_run(pairing.name, ORIGINAL, "with other sizes", domain)
            found.extend([message] if isinstance(message, list) else [])

        try:
            death = run_in_child(search, receive, self._job.timeout * _PATIENCE)
        except Error as error:
            return str(error).removeprefix("error: ")
        return f"looking for others {death.how}" if death else found[0]

    def _inputs(self, pairing: Pairing) -> Inputs:
        pairs = zip(pairing.before.inputs, pairing.after.inputs, strict=True)
        types = [
            old.type.as_narrow_as(new.type) if self._job.options.shape else old.type
            for old, new in pairs
        ]
        given = conform(self._job.given, types, pairing.name)
        return Inputs(types, given, self._job.seed, self._job.dim)

    def _compile(
        self,
        side: str,
        functions: dict[str, Function],
        names: tuple[str, ...],
        conventions: list[Convention],
    ) -> Runner:
        self._send(Step(names, side))
        scope = functions[names[0]].op.parent
        try:
            runner = Runner(Program(scope, conventions, watched=True))
        except CannotRun as error:
            raise CannotRun(f"in {side}, {error.cause}") from None
        runner.heap.on_too_many_temporaries = self._give_up
        return runner

    def _announce_run(self, name: str, side: str, run: str, domain: Domain) -> None:
        self._send(Step((name,), side, run, domain))

    def _give_up(self) -> None:
        # This is called from compiled code, which no exception can pass through.
        self._send(TooManyTemporaries())
        os._exit(0)


def _run_or_abort(runner: Runner, pairing: Pairing, setups: Iterable[Setup], _: Send) -> None:
    state = runner.initial_state
    for setup in setups:
        outcome = runner.run(pairing.before, setup, state)
        if outcome.fault or not all(
            setup.inputs[result.position].shape == values.shape
            for result, values in zip(pairing.after.results, outcome.results, strict=True)
            if result.home == "argument" and result.position in pairing.donated
        ):
            os.abort()
        state = outcome.globals


def _has_dynamic_out_param(convention: Convention) -> bool:
    return any(None in parameter.type.shape for parameter in convention.out_params.values())


def _used_once(function: Function, convention: Convention) -> frozenset[int]:
    arguments = function.arguments
    return frozenset(
        index
        for index, parameter in enumerate(convention.inputs)
        if parameter.type.kind == "tensor"
        and sum(use.owner.name != "tensor.dim" for use in arguments[parameter.position].uses) == 1
    )
