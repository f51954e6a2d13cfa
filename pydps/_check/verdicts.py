"""What a check concludes."""

from dataclasses import dataclass
from typing import Literal

from pydps._errors import Error

Verdict = Literal["same", "differs", "unchecked"]


class CannotRun(Error):
    """A valid program is beyond what can be compiled or called."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause

    def __str__(self) -> str:
        return f"error: {self.cause}"


@dataclass(frozen=True)
class FunctionResult:
    name: str
    verdict: Verdict
    detail: str
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        verdict = "could not be checked" if self.verdict == "unchecked" else self.verdict
        notes = "".join(f"\n  note: {note}" for note in self.notes)
        return f"@{self.name}: {verdict}: {self.detail}{notes}"


@dataclass(frozen=True)
class CheckResult:
    """The verdict on each function. True only if there are some, and all are the same."""

    functions: tuple[FunctionResult, ...]

    @property
    def verdict(self) -> Verdict:
        verdicts = {function.verdict for function in self.functions}
        if "differs" in verdicts:
            return "differs"
        return "same" if verdicts == {"same"} else "unchecked"

    def __bool__(self) -> bool:
        return self.verdict == "same"

    def __str__(self) -> str:
        if not self.functions:
            return "could not be checked: no public function has a body"
        return "\n".join(map(str, self.functions))
