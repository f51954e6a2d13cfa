"""Tries rewrites in a child process first, since a bad one can make MLIR abort."""

import faulthandler
import os
import resource
import signal
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial

from mlir import ir

from pydps._errors import Error
from pydps._frontends.source import Source
from pydps._mlir.diagnostics import format_diagnostic, printable
from pydps._processes import fork

_REFUSED = 1


def rehearse(
    action: Callable[[], None], steps: Sequence[ir.Operation], file: Source, advice: str
) -> None:
    """Raise an error if `action` would fail, at the first of the `steps` with which it does.

    The steps are the ops that `action` carries out. `advice` is for when MLIR aborts.
    """

    def with_the_first(count: int) -> None:
        for step in reversed(steps[count:]):
            step.erase()
        action()

    if not steps or failure_of(action, advice) is None:
        return
    failure_with = cache(lambda count: failure_of(partial(with_the_first, count), advice))
    counts = range(1, len(steps))
    last = bisect_left(counts, True, key=lambda count: failure_with(count) is not None)
    position = file.locate(steps[last].location)
    message, *notes = str(failure_with(last + 1)).split("\n")
    head = format_diagnostic(position, "error", message, file.line_at(position))
    raise Error(printable("\n".join([head if position else f"{file.name}: {head}", *notes])))


def verify_result(module: ir.Operation, source: Source) -> None:
    try:
        module.verify()
    except ir.MLIRError as error:
        complaints = source.describe(error).replace(": error: ", ": note: ")
        raise Error(f"this leaves IR that does not verify\n{complaints}") from None


@contextmanager
def on_one_thread(context: ir.Context) -> Iterator[None]:
    """A child has none of its parent's threads, and would wait for them forever."""
    has_threads = context.get_num_threads() > 1
    context.enable_multithreading(False)
    try:
        yield
    finally:
        context.enable_multithreading(has_threads)


def failure_of(action: Callable[[], None], advice: str) -> str | None:
    """The error that `action` raises in a child process, or what MLIR says if it aborts there."""
    import tempfile  # Few runs need it.

    with tempfile.TemporaryFile() as log, tempfile.TemporaryFile() as refusal:
        child = fork()
        if child == 0:
            status = 0
            try:
                faulthandler.disable()
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                for stream in (1, 2):
                    os.dup2(log.fileno(), stream)
                action()
            except Error as error:
                status = _REFUSED
                os.write(refusal.fileno(), str(error).encode(errors="replace"))
            finally:
                os._exit(status)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        said = refusal if status == _REFUSED else log
        said.seek(0)
        text = said.read().decode(errors="replace")
    if status in (0, _REFUSED):
        return text if status else None
    assertions = [
        line for line in text.splitlines() if ": Assertion " in line or "LLVM ERROR" in line
    ]
    complaint = (
        assertions[0].rpartition(": Assertion ")[2] if assertions else signal.strsignal(abs(status))
    )
    return f"MLIR stopped on {advice}\nnote: {complaint}"
