"""What a pass is, and what it is given."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from mlir import ir

from pydps._analysis.model.call_graph import Function
from pydps._analysis.ops.declared import Declared, read_declared
from pydps._analysis.placement.decide import Plan, decide
from pydps._analysis.program import Program
from pydps._analysis.scan.recorder import Reading
from pydps._errors import Error
from pydps._frontends.source import Source
from pydps._mlir.diagnostics import format_diagnostic
from pydps._options import Options
from pydps._report.journal import Journal
from pydps._report.outcomes import Outcome

# Whether a pass has changed the IR, or else the only functions that it has changed.
Changed = bool | Collection[Function]


class Changes(Enum):
    """What a pass may change, and so what has to be worked out again after it."""

    ANNOTATIONS = auto()
    OPS = auto()  # It may also add, move, mark or erase ops.
    ANYTHING = auto()  # It may also erase a call, a symbol or a linalg op.


@dataclass
class Run:
    """A module on its way through the pipeline. Only the module passes from one pass to the next.

    `program` and `plans` are worked out from it on demand, and the pipeline drops them when a pass
    has changed it.
    """

    module: ir.Operation
    options: Options
    source: Source
    journal: Journal
    # What the passes after the schedule make of a module, up to its workspace.
    measure: Callable[[ir.Operation], Outcome]
    progress: Callable[[str], None] = lambda text: None
    _program: Program | None = None
    _plans: list[Plan] | None = None

    @cached_property
    def _declared(self) -> Declared:
        return read_declared(self.options.effects)

    @property
    def program(self) -> Program:
        if self._program is None:
            reading = Reading(self._declared, self.source.locate)
            self._program = Program(self.module, reading, self.options)
        return self._program

    @property
    def plans(self) -> list[Plan]:
        """Where each function's temporaries should go, and why its other copies stay."""
        if self._plans is None:
            self._plans = [decide(model, self.options) for model in self.program.models.values()]
        return self._plans

    @property
    def settled_plans(self) -> list[Plan]:
        """The plans that place nothing, and whose models therefore still describe the IR."""
        return [plan for plan in self.plans if not plan.changes_anything]

    def forget(self, changes: Changes, changed: Changed = True) -> None:
        self._plans = None
        if changes is Changes.ANYTHING:
            self._program = None
        elif program := self._program:
            program.forget_models(program.defined if isinstance(changed, bool) else changed)
            if changes is Changes.OPS:
                program.forget_ops()

    def error(self, op: ir.Operation, message: str) -> Error:
        return Error(format_diagnostic(self.source.locate(op.location), "error", message))


class Pass(NamedTuple):
    name: str
    apply: Callable[[Run], Changed]
    changes: Changes = Changes.OPS
    is_wanted: Callable[[Options], object] = lambda options: not options.is_on_tensors
    # In the loop, it gets only one turn.
    once: bool = False
