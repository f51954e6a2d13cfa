"""How much memory a trial of the pipeline ends with, in a form that can be compared."""

from __future__ import annotations

from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from pydps._analysis.queries.lifetimes import NOMINAL_SIZE
from pydps._convention import ALIGNMENT, LENT, Signature
from pydps._report.figures import SAMPLE_SIZES
from pydps._report.journal import Journal
from pydps._report.values import Report


class Outcome(NamedTuple):
    report: Report
    # For each function that is called from outside: its workspace at each of `SAMPLE_SIZES`, with
    # the peak of its heap added.
    memory: tuple[tuple[int, ...], ...]
    # All functions' signatures, without their workspaces.
    signatures: tuple[str, ...]
    is_dynamic: bool

    @staticmethod
    def of(journal: Journal) -> Outcome:
        assert journal.figures is not None
        report = journal.report()
        memory = tuple(
            tuple(
                size + each.after.peak_bytes for size in journal.figures.workspace_sizes(function)
            )
            for function, each in zip(journal.functions, report.functions, strict=True)
            if function.has_outside_callers
        )
        signatures = tuple(_without_workspaces(f.signature) for f in journal.functions)
        return Outcome(report, memory, signatures, journal.figures.is_dynamic)

    @property
    def bytes(self) -> int:
        """The most that a function needs, with dynamic sizes as in the report."""
        return max((sizes[SAMPLE_SIZES.index(NOMINAL_SIZE)] for sizes in self.memory), default=0)

    def fits(self, budget: int) -> bool:
        return self.bytes <= budget and not self.is_dynamic

    def can_replace(self, other: Outcome) -> bool:
        """Whether callers see no difference but in the workspace, and nothing more is allocated."""
        is_no_worse = self.report.after.allocs <= other.report.after.allocs
        stays_bounded = other.is_dynamic or not self.is_dynamic
        return self.signatures == other.signatures and is_no_worse and stays_bounded

    def improves_on(self, other: Outcome) -> bool:
        pairs = zip(chain(*self.memory), chain(*other.memory), strict=True)
        is_less = self.memory != other.memory and all(new <= old for new, old in pairs)
        return is_less and self.report.after.workspace_bytes <= other.report.after.workspace_bytes


def _without_workspaces(signature: Signature) -> str:
    arguments = signature.arguments[: signature.workspace]
    plain = (each.without(ALIGNMENT) if LENT in each.tags else each for each in arguments)
    return str(replace(signature, arguments=tuple(plain)))
