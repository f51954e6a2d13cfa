"""Does work in a forked process, so that a crash or an endless loop is only an outcome."""

import ctypes
import faulthandler
import os
import resource
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import IO, NoReturn

from pydps._errors import Error, InternalError
from pydps._processes import fork

Send = Callable[[object], None]

_UNBUFFERED = 2


@dataclass(frozen=True)
class Death:
    """A child's end without a result. `how` completes a sentence about what was running."""

    how: str
    timed_out: bool = False
    aborted: bool = False


class _Finished:
    pass


def run_in_child(work: Callable[[Send], None], receive: Send, timeout: float) -> Death | None:
    """Pass on what `work` sends, and raise the `Error` that it raises.

    The child is killed after `timeout` seconds without a message.
    """
    reader, writer = Pipe(duplex=False)
    with reader, writer, tempfile.TemporaryFile() as output:
        child = fork()
        if child == 0:
            _serve(work, writer, output)
        writer.close()
        try:
            while reader.poll(timeout):
                message = reader.recv()
                if isinstance(message, _Finished):
                    return None
                if isinstance(message, Error):
                    raise message
                receive(message)
            return Death(f"takes longer than the time-out of {timeout:g} s", timed_out=True)
        except EOFError:
            pass
        finally:
            os.kill(child, signal.SIGKILL)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        how = f"crashes with {signal.Signals(-status).name}" if status < 0 else "exits"
        return Death(how + _last_words(output), aborted=status == -signal.SIGABRT)


def _serve(work: Callable[[Send], None], writer: Connection, output: IO[bytes]) -> NoReturn:
    try:
        _isolate(output)
        work(writer.send)
        writer.send(_Finished())
    except Error as error:
        writer.send((InternalError if isinstance(error, InternalError) else Error)(str(error)))
    except Exception:
        writer.send(InternalError(f"error: internal error\n{traceback.format_exc().rstrip()}"))
    finally:
        os._exit(0)


def _isolate(output: IO[bytes]) -> None:
    faulthandler.disable()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for descriptor in (1, 2):
        os.dup2(output.fileno(), descriptor)
    if sys.platform == "linux":
        library = ctypes.CDLL(None)
        # A failed `cf.assert` prints its message and aborts without flushing.
        with suppress(ValueError):
            library.setvbuf(ctypes.c_void_p.in_dll(library, "stdout"), None, _UNBUFFERED, 0)


def _last_words(output: IO[bytes]) -> str:
    output.seek(max(0, output.seek(0, os.SEEK_END) - 2000))
    lines = output.read().decode(errors="replace").strip().splitlines()
    return f" after printing '{lines[-1][-300:]}'" if lines else ""
