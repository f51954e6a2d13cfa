"""Writes a command's output whole or not at all."""

import os
import signal
import stat
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from pydps._errors import Error

_ENDING_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGPIPE, signal.SIGTERM)


@contextmanager
def open_output(path: str | None) -> Iterator[BinaryIO]:
    """A stream whose content replaces the file only if the block ends well."""
    try:
        if path is None or path == "-":
            # MLIR prints word by word, and Python's own stream may have been made unbuffered.
            with open(sys.stdout.fileno(), "wb", closefd=False) as stdout:
                yield stdout
        elif os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as device:
                yield device
        else:
            with _replacing(os.path.realpath(path)) as draft:
                yield draft
    except OSError as error:
        raise Error(f"{path or '-'}: error: cannot write the output: {error.strerror}") from None


def write_output(path: str | None, data: bytes) -> None:
    with open_output(path) as stream:
        stream.write(data)


def would_replace(output: str | None, path: str) -> bool:
    if output is None or output == "-" or not os.path.isfile(output):
        return False
    with suppress(OSError):  # Whoever reads the input says what is wrong with it.
        read = os.fstat(sys.stdin.fileno()) if path == "-" else os.stat(path)
        return os.path.samestat(read, os.stat(output))
    return False


@contextmanager
def _replacing(path: str) -> Iterator[BinaryIO]:
    draft = os.path.join(os.path.dirname(path), f".pydps-{os.urandom(6).hex()}.tmp")
    if os.path.exists(path):
        open(path, "ab").close()  # Renaming would get round a read-only file.
    with _removed_at_the_end(draft):
        with open(draft, "xb") as stream:
            yield stream
        if os.path.exists(path):
            os.chmod(draft, stat.S_IMODE(os.stat(path).st_mode))
        os.replace(draft, path)


@contextmanager
def _removed_at_the_end(path: str) -> Iterator[None]:
    """Remove `path` when the block ends, or a signal does: no exception passes MLIR's printer."""

    def remove() -> None:
        with suppress(FileNotFoundError):
            os.unlink(path)
        for number, handler in handlers.items():
            signal.signal(number, handler)

    def remove_and_end(number: int, _: object) -> None:
        remove()
        signal.raise_signal(number)

    # Only the main thread may set handlers.
    numbers = _ENDING_SIGNALS if threading.current_thread() is threading.main_thread() else ()
    handlers = {number: signal.getsignal(number) for number in numbers}
    for number, handler in handlers.items():
        signal.signal(number, handler if handler is signal.SIG_IGN else remove_and_end)
    try:
        yield
    finally:
        remove()
