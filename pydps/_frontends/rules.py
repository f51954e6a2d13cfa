"""How a hint recognizes the input that it is for."""

import re
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Rejection:
    """Why MLIR's parser or verifier turned a program down, and what is known of that program."""

    message: str
    # The error's line, up to its column. Empty if the error points outside the program's text.
    text_before: str
    allows_unregistered: bool
    # Whether a regular expression matches anywhere in the program. The error's own line will not
    # do: the verifier reports an op at its `loc(...)`, which is often in a Python file.
    contains: Callable[[str], bool]


@dataclass(frozen=True)
class Rule:
    """Advice for the errors that match `message`.

    If a slip in today's syntax gets the same error, `spelling` matches the old text that tells the
    two apart.
    """

    message: str
    advice: str
    spelling: str | None = None

    def applies_to(self, rejection: Rejection) -> bool:
        if not re.search(self.message, rejection.message):
            return False
        return self.spelling is None or rejection.contains(self.spelling)


def unknown_op(names: str) -> str:
    """The error for an op that its dialect does not have, in custom or in generic form."""
    return rf"'({names})' (is unknown|found in dialect)"
