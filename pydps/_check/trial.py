"""Runs the two versions of one function on the same inputs, and reaches a verdict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from pydps._check.buffers import repeated_byte
from pydps._check.calling_convention import Convention
from pydps._check.differences import are_equal, describe_difference, differing, is_nan
from pydps._check.execution import Outcome, Runner, Setup, State
from pydps._check.heap import JUNK
from pydps._check.inputs import USUAL, Domain, Inputs, Variant
from pydps._check.printing import describe_misprint, printed_since, printed_so_far
from pydps._check.value_types import Array, Shape
from pydps._check.verdicts import CannotRun, FunctionResult

ORIGINAL = "the original"
REWRITTEN = "the rewritten program"
# A rewrite may split or merge a few stack buffers.
_SAFE_STACK_BYTES, _STACK_GROWTH = 1 << 20, 8


@dataclass(frozen=True)
class Pairing:
    """A function before and after. The sets hold input positions."""

    name: str
    before: Convention
    after: Convention
    donated: frozenset[int]
    used_once: frozenset[int]


@dataclass
class _Series:
    """Calls that follow each other, so that each finds the globals as the last one left them."""

    before: State
    after: State
    shared: dict[int, int] = field(default_factory=dict)
    variant: Variant = USUAL
    done: list[Setup] = field(default_factory=list)


class Trial:
    """Compares one function. `announce` is told the side, the run and the domain before each."""

    def __init__(
        self,
        pairing: Pairing,
        runners: Sequence[Runner],
        inputs: Inputs,
        domains: Sequence[Domain],
        announce: Callable[[str, str, Domain], None],
    ) -> None:
        self._pairing, self._inputs, self._announce = pairing, inputs, announce
        self._before, self._after = runners
        self._domains = list(domains)
        self.domain = domains[0]
        self.notes: dict[str, str] = {}
        # For each output, whether any run has given it a value worth comparing.
        self._has_numbers: dict[str, bool] = {}
        self._aligns_inputs = False
        self._run_name = ""
        self._count = 0

    def calls_needed(self, at_least: int) -> int:
        has_state = bool(self._before.initial_state or self._after.initial_state)
        return max(at_least, self._inputs.runs_to_cover_flags, 2 if has_state else 1)

    def find_difference(
        self, calls: int, shared: dict[int, int] | None = None, variant: Variant = USUAL
    ) -> FunctionResult | None:
        """Call both versions so often, starting from the initial values of their globals."""
        states = self._before.initial_state, self._after.initial_state
        series = _Series(*states, shared or {}, variant)
        for run in range(calls):
            self._count += 1
            self._run_name = self._inputs.describe(run, variant) + "".join(
                f", argument {twin} is argument {first}" for twin, first in series.shared.items()
            )
            if difference := self._compare(series):
                detail = f"{difference} ({self._run_name})"
                return FunctionResult(self._pairing.name, "differs", detail)
        return None

    def conclude(self) -> FunctionResult:
        """The verdict, once no difference has been found."""
        for label, has_numbers in self._has_numbers.items():
            if not has_numbers:
                what = "uninitialized or NaN" if label in self.notes else "NaN"
                raise CannotRun(f"{label} is all {what} in {ORIGINAL}; try other inputs")
        for name in self._before.program.opaque_globals:
            raise CannotRun(f"the values of the global @{name} cannot be compared")
        detail = "1 run" if self._count == 1 else f"{self._count} runs"
        return FunctionResult(self._pairing.name, "same", detail, tuple(self.notes.values()))

    def _compare(self, series: _Series) -> str | None:
        setup, before = self._run_original_on_good_inputs(series)
        if series.shared and before.false_distinction:
            return None  # The original promises that these arguments do not overlap.
        shapes = [result.shape for result in before.results]
        after = self._run_rewritten(_with_other_junk(setup), series.after, shapes)
        if after.fault:
            return f"{REWRITTEN} {after.fault}"
        series.done.append(setup)
        difference = (
            self._different_output(series, before, after)
            or self._overwritten_tensor(setup, series.before, before, after)
            or _ownership(before, after)
            or self._hazard(before, after)
        )
        series.before, series.after = before.globals, after.globals
        return difference

    def _different_output(self, series: _Series, before: Outcome, after: Outcome) -> str | None:
        expected, actual = self._observe(before), self._observe(after)
        undefined: dict[str, Array] = {}
        if not _agree(expected, actual) or before.printed != after.printed:
            # What changes with the junk alone has no value that a rewrite must keep.
            again = Outcome(globals=dict(self._before.initial_state))
            for setup in series.done:
                again = self._run_original(_with_other_junk(setup), again.globals)
            if again.printed != before.printed:
                raise CannotRun(f"what {ORIGINAL} prints depends on uninitialized memory")
            undefined = self._undefined_elements(expected, self._observe(again))
        for label in filter(actual.__contains__, expected):
            if difference := describe_difference(
                expected[label], actual[label], undefined.get(label)
            ):
                return label + difference
        for name in before.globals.keys() - after.globals.keys():
            if not are_equal(before.globals[name], series.before[name]):
                raise CannotRun(f"{ORIGINAL} changes @{name}, and {REWRITTEN} has no such global")
        self._record_numbers(expected, undefined, series.done[-1].inputs, series.before)
        return describe_misprint(before.printed, after.printed)

    def _hazard(self, before: Outcome, after: Outcome) -> str | None:
        """A fault that this machine happens to forgive, and that the original does not have."""
        if after.false_alignment and not before.false_alignment:
            return (
                f"{REWRITTEN} assumes an alignment of {after.false_alignment} that nothing ensures"
            )
        if after.overlapping_copy and not before.overlapping_copy:
            return f"in {REWRITTEN}, the two sides of {after.overlapping_copy} overlap"
        if after.false_distinction and not before.false_distinction:
            return f"in {REWRITTEN}, the operands of {after.false_distinction} overlap"
        if after.stack_bytes > max(_SAFE_STACK_BYTES, _STACK_GROWTH * before.stack_bytes):
            sizes = f"{after.stack_bytes} bytes of stack, and {ORIGINAL} {before.stack_bytes}"
            return f"{REWRITTEN} needs {sizes}"
        if after.race and not before.race:
            return f"in {REWRITTEN}, {after.race} share memory that one of them writes"
        if before.race:
            self.notes["race"] = (
                f"in {ORIGINAL}, {before.race} share memory that one of them writes"
            )
        elif self._after.program.races.was_cut_short:
            self.notes["race"] = "only the start of each long parallel loop was watched for races"
        return None

    def _run_original_on_good_inputs(self, series: _Series) -> tuple[Setup, Outcome]:
        """Narrow the inputs only as far as that gets rid of NaN."""
        attempts, run = [], len(series.done)
        for domain in self._domains:
            self.domain = domain
            inputs = self._inputs.make(run, domain, series.variant)
            for twin, first in series.shared.items():
                inputs[twin] = inputs[first]
            setup = Setup(inputs, JUNK[run % 2], series.shared, self._aligns_inputs, False)
            outcome = self._run_original(setup, series.before)
            if outcome.false_alignment and not self._aligns_inputs:
                # The original may assume any alignment of its inputs.
                self._aligns_inputs, setup = True, replace(setup, aligns_inputs=True)
                outcome = self._run_original(setup, series.before)
            nans = sum(int(is_nan(values).sum()) for values in self._observe(outcome).values())
            attempts.append((nans, setup, outcome))
            if not nans:
                break
        best = min(range(len(attempts)), key=lambda index: attempts[index][0])
        del self._domains[:best]
        self.domain = self._domains[0]
        return attempts[best][1:]

    def _run_original(self, setup: Setup, state: State) -> Outcome:
        self._announce(ORIGINAL, self._run_name, self.domain)
        start = printed_so_far()
        outcome = self._before.run(self._pairing.before, setup, state)
        if outcome.fault:
            raise CannotRun(f"{ORIGINAL} {outcome.fault} ({self._run_name})")
        return replace(outcome, printed=printed_since(start))

    def _run_rewritten(self, setup: Setup, state: State, shapes: list[Shape]) -> Outcome:
        self._announce(REWRITTEN, self._run_name, self.domain)
        start = printed_so_far()
        outcome = self._after.run(self._pairing.after, setup, state, shapes)
        return replace(outcome, printed=printed_since(start))

    def _observe(self, outcome: Outcome) -> dict[str, Array]:
        observed = {f"result {index}": values for index, values in enumerate(outcome.results)}
        for index, values in outcome.arguments.items():
            is_memref = self._pairing.before.inputs[index].type.kind == "memref"
            if is_memref and index not in self._pairing.donated:
                observed[f"argument {index}"] = values
        return observed | {f"global @{name}": values for name, values in outcome.globals.items()}

    def _undefined_elements(
        self, first: dict[str, Array], second: dict[str, Array]
    ) -> dict[str, Array]:
        undefined = {}
        for label, values in first.items():
            if values.shape != second[label].shape:
                raise CannotRun(f"the shape of {label} depends on uninitialized memory")
            mask = differing(values, second[label])
            if mask.any():
                undefined[label] = mask
                self.notes[label] = (
                    f"{mask.sum()} of {mask.size} elements of {label} depend on uninitialized "
                    f"memory in {ORIGINAL}, and were not compared"
                )
        return undefined

    def _record_numbers(
        self,
        outputs: dict[str, Array],
        undefined: dict[str, Array],
        inputs: Sequence[Array],
        state: State,
    ) -> None:
        given = {f"argument {index}": values for index, values in enumerate(inputs)}
        given |= {f"global @{name}": values for name, values in state.items()}
        for label, values in outputs.items():
            if values.size and not (label in given and are_equal(values, given[label])):
                useless = is_nan(values) | undefined.get(label, False)
                self._has_numbers[label] = self._has_numbers.get(label) or not useless.all()

    def _overwritten_tensor(
        self, setup: Setup, state: State, before: Outcome, after: Outcome
    ) -> str | None:
        for index, parameter in enumerate(self._pairing.before.inputs):
            if parameter.type.kind != "tensor" or parameter.writable:
                continue
            difference = describe_difference(setup.inputs[index], after.arguments[index])
            if (
                difference
                and index not in self._pairing.donated
                and not self._is_pure_destination(index, setup, state, before)
            ):
                return f"tensor argument {index} is overwritten{difference}"
        return None

    def _is_pure_destination(self, index: int, setup: Setup, state: State, before: Outcome) -> bool:
        """Whether the input holds a result, has one use, and its old contents do not matter."""
        pairing = self._pairing
        parameter, position = pairing.before.inputs[index], pairing.after.inputs[index].position
        holders = {each.position for each in pairing.after.results if each.home == "argument"}
        if parameter.writable is False or position not in holders or index not in pairing.used_once:
            return False
        inputs, scrambled = setup.inputs, list(setup.inputs)
        if parameter.type.is_float:
            filler = repeated_byte(parameter.type, setup.junk)
            scrambled[index] = np.full(inputs[index].shape, filler)
        else:  # Integers may be indices, so they stay in range.
            scrambled[index] = np.asarray(inputs[index] ^ np.ones_like(inputs[index]))
        again = self._run_original(replace(setup, inputs=scrambled), state)
        return _agree(self._observe(before), self._observe(again))

    def twin_inputs(self) -> dict[int, int]:
        """Map each memref input to the first one of the same type and shape."""
        firsts: dict[object, int] = {}
        twins = {}
        pairing = self._pairing
        for index, values in enumerate(self._inputs.make(0, self._domains[0])):
            before, after = pairing.before.inputs[index].type, pairing.after.inputs[index].type
            is_apart = index in pairing.donated or pairing.before.inputs[index].is_exclusive
            if before.kind == "memref" and not is_apart:
                first = firsts.setdefault((before, after, values.shape), index)
                if first != index:
                    twins[index] = first
        return twins


def _with_other_junk(setup: Setup) -> Setup:
    return replace(setup, junk=JUNK[1 - JUNK.index(setup.junk)])


def _agree(these: dict[str, Array], those: dict[str, Array]) -> bool:
    return all(are_equal(values, those[label]) for label, values in these.items() if label in those)


def _ownership(before: Outcome, after: Outcome) -> str | None:
    if len(after.leaked_sizes) > len(before.leaked_sizes):
        return f"{REWRITTEN} leaks {_leaks(after)}, and {ORIGINAL} {_leaks(before)}"
    for index in sorted(before.owned_results & after.borrowed_results):
        return f"result {index} is an allocation for the caller to free before, but not after"
    return None


def _leaks(outcome: Outcome) -> str:
    count = len(outcome.leaked_sizes)
    if not count:
        return "none"
    return f"{count} allocation{'s' * (count > 1)} ({sum(outcome.leaked_sizes)} bytes)"
