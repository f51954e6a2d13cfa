"""Recursion that does not use Python's stack, whose limit belongs to the application."""

from collections.abc import Generator
from typing import Any, TypeVar

Result = TypeVar("Result")

# A recursive function as a generator. To call another, it yields it, and is sent the result.
Nested = Generator["Nested[Any]", Any, Result]


def unnested(outermost: Nested[Result]) -> Result:
    calls: list[Nested[Any]] = [outermost]
    result: Any = None
    while calls:
        try:
            calls.append(calls[-1].send(result))
            result = None
        except StopIteration as returned:
            calls.pop()
            result = returned.value
    return result  # type: ignore[no-any-return]
