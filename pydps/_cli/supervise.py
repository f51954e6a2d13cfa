"""Runs a command in a child process, so that an abort inside MLIR still ends with a message."""

import gc
import mmap
import os
import select
import signal
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress

from pydps._errors import Error, InternalError
from pydps._processes import fork

BAD_INPUT = 1
CANNOT_FINISH = 3

_PROGRESS_DELAY = 1.0
_CLEAR_LINE = "\r\x1b[K"
# Shared across the fork: the child writes what it is doing, and the parent can tell after a crash.
_stage = mmap.mmap(-1, 64)


def announce(stage: str) -> None:
    """Name the running stage. The empty name ends the progress line, so that one can print."""
    _stage[:] = stage.encode()[: len(_stage)].ljust(len(_stage))
    if not stage and sys.stderr.isatty():
        sys.stderr.write(_CLEAR_LINE)
        sys.stderr.flush()


def supervised(command: Callable[[], int]) -> int:
    """Run `command` and return the exit status that the process should have."""
    alive, held_by_child = os.pipe()
    child = fork(last_signal=signal.SIGTERM)
    if child == 0:
        try:
            os._exit(_run(command))
        finally:
            os._exit(CANNOT_FINISH)
    os.close(held_by_child)
    gc.freeze()  # This process only waits, and its exit need not collect.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: _forward(child, received))
    if sys.stderr.isatty():
        _show_progress(alive)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status >= 0:
        return status
    if -status in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGPIPE):
        announce("")
        return 128 - status
    _fail(f"MLIR stopped with {signal.Signals(-status).name}")
    return CANNOT_FINISH


def _run(command: Callable[[], int]) -> int:
    # The default actions end the process at once and in silence, even inside C++.
    for number in (signal.SIGINT, signal.SIGPIPE, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    try:
        status = command()
        sys.stdout.flush()
    except Error as error:
        announce("")
        print(error, file=sys.stderr)
        status = CANNOT_FINISH if isinstance(error, InternalError) else BAD_INPUT
    except Exception as error:
        if os.environ.get("PYDPS_TRACEBACK"):
            traceback.print_exc()
        _fail(f"pydps failed with {error!r}")
        status = CANNOT_FINISH
    sys.stderr.flush()
    return status


def _forward(child: int, number: int) -> None:
    with suppress(ProcessLookupError):
        os.kill(child, number)


def _current_stage() -> str:
    return _stage[:].decode(errors="replace").strip("\0 ")


def _fail(what: str) -> None:
    stage = _current_stage()
    announce("")
    where = f" in the stage '{stage}'" if stage else ""
    print(f"error: {what}{where}; no output was written", file=sys.stderr)


def _show_progress(alive: int) -> None:
    started = time.monotonic()
    while not select.select([alive], [], [], 0.2)[0]:
        elapsed = time.monotonic() - started
        if elapsed > _PROGRESS_DELAY and (stage := _current_stage()):
            sys.stderr.write(f"{_CLEAR_LINE}pydps: {stage} ({elapsed:.0f} s)")
            sys.stderr.flush()
