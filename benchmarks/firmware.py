"""Runs a compiled model with static shapes on an emulated Cortex-M."""

from __future__ import annotations

import re
import shutil
import subprocess
from collections.abc import Sequence
from typing import NamedTuple

import jinja2
import numpy as np

import pydps
from benchmarks.common import HERE

_EXAMPLE = HERE.parent / "examples" / "firmware"
_TOOLS = ("arm-none-eabi-gcc", "qemu-system-arm")
# Each board, and the instructions in a tick of its clock. The Cortex-M0+'s code runs on an M3.
_BOARDS = {
    "cortex-m0plus": ("mps2-an385", 40),
    "cortex-m4": ("mps2-an386", 40),
    "cortex-m7": ("mps2-an500", 40),
    "cortex-m55": ("mps3-an547", 31.25),
}
MISSING = "it needs qemu-system-arm, gcc-arm-none-eabi and libnewlib-arm-none-eabi"


class Run(NamedTuple):
    results: list[bytes]
    stack_bytes: int
    instructions: float


def is_installed() -> bool:
    if not all(map(shutil.which, _TOOLS)):
        return False
    found = subprocess.run([_TOOLS[0], "-print-file-name=rdimon.specs"], capture_output=True)
    return found.stdout.startswith(b"/")


def run(compiled: pydps.Compiled, target: str, inputs: Sequence[np.ndarray]) -> Run:
    """It fails if the model writes beside a buffer."""
    header, folder = compiled.header.read_text(), compiled.header.parent
    (function,) = compiled.functions
    template = jinja2.Template((HERE / "firmware.c.j2").read_text(), trim_blocks=True)
    main = template.render(
        header=compiled.header.name,
        function=function,
        buffers=re.findall(r"\*(\w+)[,)]", header),
        inputs=[each.tobytes() for each in inputs],
    )
    (folder / "main.c").write_text(main)
    flags = re.search("Compiler flags: (.*)", header)[1].split()
    flags += [
        "-O1",
        "-Wall",
        "-Werror",
        "-nostartfiles",
        "--specs=rdimon.specs",
        "-Wl,--gc-sections",
    ]
    sources = [folder / "main.c", _EXAMPLE / "startup.c", compiled.object, "-lm"]
    image, (board, per_tick) = folder / "firmware.elf", _BOARDS[target]
    subprocess.run(
        [_TOOLS[0], *flags, "-T", _EXAMPLE / "board.ld", *sources, "-o", image], check=True
    )
    # With this count, each instruction takes a nanosecond.
    emulator = [_TOOLS[1], "-machine", board, "-display", "none", "-semihosting", "-icount", "0"]
    done = subprocess.run(
        [*emulator, "-kernel", image],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=True,
        timeout=120,
    )
    used, *results = done.stdout.splitlines()
    stack, ticks = map(int, used.split())
    return Run(list(map(bytes.fromhex, results)), stack, ticks * per_tick)
