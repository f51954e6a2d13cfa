"""Runs the two versions of one function on the same inputs, and reaches a verdict."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from pydps._check.buffers import repeated_byte
from pydps._check.convention import Convention
from pydps._check.differences import are_equal, describe_difference, differing, is_nan
from pydps._check.execution import Outcome, Runner
from pydps._check.heap import JUNK
from pydps._check.inputs import Inputs, Signs
from pydps._check.value_types import Array, Shape
from pydps._check.verdicts import CannotRun, FunctionResult

ORIGINAL = "the original"
REWRITTEN = "the rewritten program"


@dataclass(frozen=True)
class Pairing:
    """A function before and after. The sets hold input positions."""

    name: str
    before: Convention
    after: Convention
    donated: frozenset[int]
    used_once: frozenset[int]


class Trial:
    """`announce` is told the side, the run and the signs before any compiled code starts."""

    def __init__(
        self,
        pairing: Pairing,
        runners: Sequence[Runner],
        inputs: Inputs,
        signs: Sequence[Signs],
        announce: Callable[[str, str, Signs], None],
    ) -> None:
        self._pairing, self._inputs, self._announce = pairing, inputs, announce
        self._before, self._after = runners
        self._signs = list(signs)
        self._current_signs = signs[0]
        self._notes: dict[str, str] = {}
        # For each output, whether any run has given it a value worth comparing.
        self._has_numbers: dict[str, bool] = {}
        self._shared: dict[int, int] = {}
        self._run_name = ""

    def conclude(self, runs: int, args_may_alias: bool) -> FunctionResult:
        name = self._pairing.name
        runs = max(runs, self._inputs.runs_to_cover_flags)
        twins = self._twin_inputs() if args_may_alias else {}
        plan = [(run, shared) for shared in ([{}, twins] if twins else [{}]) for run in range(runs)]
        for run, self._shared in plan:
            self._run_name = self._inputs.describe(run) + "".join(
                f", argument {twin} is argument {first}" for twin, first in self._shared.items()
            )
            if difference := self._find_difference(run):
                return FunctionResult(name, "differs", f"{difference} ({self._run_name})")
        for label, has_numbers in self._has_numbers.items():
            if not has_numbers:
                what = "uninitialized or NaN" if label in self._notes else "NaN"
                raise CannotRun(f"{label} is all {what} in {ORIGINAL}; try other inputs")
        detail = "1 run" if len(plan) == 1 else f"{len(plan)} runs"
        return FunctionResult(name, "same", detail, tuple(self._notes.values()))

    def _find_difference(self, run: int) -> str | None:
        junk, other_junk = JUNK[run % 2], JUNK[1 - run % 2]
        inputs, before = self._run_original_on_good_inputs(run, junk)
        shapes = [result.shape for result in before.results]
        after = self._run_rewritten(inputs, other_junk, shapes)
        if after.fault:
            return f"{REWRITTEN} {after.fault}"

        expected, actual = self._observe(before), self._observe(after)
        undefined: dict[str, Array] = {}
        if not _agree(expected, actual):
            # What changes with the junk alone has no value that a rewrite must keep.
            again = self._observe(self._run_original(inputs, other_junk))
            undefined = self._undefined_elements(expected, again)
        for label, values in expected.items():
            if label in actual and (
                difference := describe_difference(values, actual[label], undefined.get(label))
            ):
                return label + difference
        self._record_numbers(expected, undefined, inputs)
        return self._overwritten_tensor(inputs, before, after, junk) or _ownership(before, after)

    def _run_original_on_good_inputs(self, run: int, junk: int) -> tuple[list[Array], Outcome]:
        """Give up negative inputs only as far as that gets rid of NaN."""
        attempts = []
        for signs in self._signs:
            self._current_signs = signs
            inputs = self._inputs.make(run, signs)
            for twin, first in self._shared.items():
                inputs[twin] = inputs[first]
            outcome = self._run_original(inputs, junk)
            nans = sum(int(is_nan(values).sum()) for values in self._observe(outcome).values())
            attempts.append((nans, inputs, outcome))
            if not nans:
                break
        best = min(range(len(attempts)), key=lambda index: attempts[index][0])
        del self._signs[:best]
        return attempts[best][1:]

    def _run_original(self, inputs: list[Array], junk: int) -> Outcome:
        self._announce(ORIGINAL, self._run_name, self._current_signs)
        outcome = self._before.run(self._pairing.before, inputs, junk, self._shared)
        if outcome.fault:
            raise CannotRun(f"{ORIGINAL} {outcome.fault} ({self._run_name})")
        return outcome

    def _run_rewritten(self, inputs: list[Array], junk: int, shapes: list[Shape]) -> Outcome:
        self._announce(REWRITTEN, self._run_name, self._current_signs)
        return self._after.run(self._pairing.after, inputs, junk, self._shared, shapes)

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
                self._notes[label] = (
                    f"{mask.sum()} of {mask.size} elements of {label} depend on uninitialized "
                    f"memory in {ORIGINAL}, and were not compared"
                )
        return undefined

    def _record_numbers(
        self, outputs: dict[str, Array], undefined: dict[str, Array], inputs: list[Array]
    ) -> None:
        given = {f"argument {index}": values for index, values in enumerate(inputs)}
        for label, values in outputs.items():
            if values.size and not (label in given and are_equal(values, given[label])):
                useless = is_nan(values) | undefined.get(label, False)
                self._has_numbers[label] = self._has_numbers.get(label) or not useless.all()

    def _overwritten_tensor(
        self, inputs: list[Array], before: Outcome, after: Outcome, junk: int
    ) -> str | None:
        for index, parameter in enumerate(self._pairing.before.inputs):
            if parameter.type.kind != "tensor" or parameter.writable:
                continue
            difference = describe_difference(inputs[index], after.arguments[index])
            if (
                difference
                and index not in self._pairing.donated
                and not self._is_pure_destination(index, inputs, before, junk)
            ):
                return f"tensor argument {index} is overwritten{difference}"
        return None

    def _is_pure_destination(
        self, index: int, inputs: list[Array], before: Outcome, junk: int
    ) -> bool:
        """It holds a result, has one use, and what it held before makes no difference."""
        pairing = self._pairing
        parameter, position = pairing.before.inputs[index], pairing.after.inputs[index].position
        holders = {each.position for each in pairing.after.results if each.home == "argument"}
        if parameter.writable is False or position not in holders or index not in pairing.used_once:
            return False
        scrambled = list(inputs)
        if parameter.type.is_float:
            filler = repeated_byte(parameter.type, junk)
            scrambled[index] = np.full(inputs[index].shape, filler)
        else:  # Integers may be indices, so they stay in range.
            scrambled[index] = np.asarray(inputs[index] ^ np.ones_like(inputs[index]))
        return _agree(self._observe(before), self._observe(self._run_original(scrambled, junk)))

    def _twin_inputs(self) -> dict[int, int]:
        """Map each memref input to the first one of the same type and shape."""
        firsts: dict[object, int] = {}
        twins = {}
        pairing = self._pairing
        for index, values in enumerate(self._inputs.make(0, self._signs[0])):
            before, after = pairing.before.inputs[index].type, pairing.after.inputs[index].type
            is_apart = index in pairing.donated or pairing.before.inputs[index].is_exclusive
            if before.kind == "memref" and not is_apart:
                first = firsts.setdefault((before, after, values.shape), index)
                if first != index:
                    twins[index] = first
        return twins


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
