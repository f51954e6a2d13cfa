"""Starts processes that cannot outlive their parent."""

import ctypes
import gc
import os
import signal
import sys
import warnings

_SET_PARENT_DEATH_SIGNAL = 1


def end_with(parent: int, last_signal: signal.Signals = signal.SIGKILL) -> None:
    """For a new process. On Linux it gets `last_signal` when its parent ends, however that is."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, last_signal)
    if os.getppid() != parent:
        os._exit(1)


def fork(last_signal: signal.Signals = signal.SIGKILL) -> int:
    """As `os.fork`, but the child ends with this process."""
    parent, was_collecting = os.getpid(), gc.isenabled()
    # To collect one of the parent's MLIR contexts, the child would join threads that it lacks.
    gc.disable()
    try:
        with warnings.catch_warnings():
            # Python warns of any other thread, NumPy's idle ones too. The child uses none of them.
            warnings.simplefilter("ignore", DeprecationWarning)
            child = os.fork()
        if child == 0:
            gc.freeze()
            end_with(parent, last_signal)
        return child
    finally:
        if was_collecting:
            gc.enable()
