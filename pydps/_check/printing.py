"""Reads back what compiled code prints, in a child process whose output is a file."""

import os
import re
from itertools import zip_longest

from pydps._check.compiled import C_LIBRARY

_OUTPUT = 1
# Where a buffer lies is no part of its value, though MLIR's `printMemref` functions say it.
_PLACEMENT = re.compile(rb"base@ = \S+ | offset = -?\d+| strides = \[[-\d, ]*\]")


def printed_so_far() -> int:
    C_LIBRARY.fflush(None)
    return os.lseek(_OUTPUT, 0, os.SEEK_CUR)


def printed_since(start: int) -> bytes:
    return _PLACEMENT.sub(b"", os.pread(_OUTPUT, printed_so_far() - start, start))


def describe_misprint(before: bytes, after: bytes) -> str | None:
    for number, lines in enumerate(zip_longest(before.split(b"\n"), after.split(b"\n")), start=1):
        if lines[0] != lines[1]:
            old, new = (repr(line[:200])[1:] if line else "nothing" for line in lines)
            return f"line {number} of what it prints: {old} before, {new} after"
    return None
