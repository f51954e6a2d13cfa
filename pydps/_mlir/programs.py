"""Finds and runs the programs of MLIR and LLVM."""

import importlib.util
import os
import shutil
import subprocess
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from pydps._errors import Error
from pydps._processes import end_with
from pydps._version import MLIR_MAJOR


def package_directories(package: str, subdirectory: str) -> list[Path]:
    """Where the installed wheels keep `subdirectory`, found without importing them."""
    spec = importlib.util.find_spec(package)
    roots = spec.submodule_search_locations if spec else None
    return [Path(root, subdirectory) for root in roots or ()]


def find_program(name: str) -> str:
    """Look in `$PYDPS_MLIR_BIN`, then for Debian's name on PATH, then in the wheels."""
    own_build = os.environ.get("PYDPS_MLIR_BIN")
    wheels = package_directories("mlir", "bin") + package_directories("llvm", "bin")
    found = (
        (own_build and shutil.which(name, path=own_build))
        or shutil.which(f"{name}-{MLIR_MAJOR}")
        or shutil.which(name, path=os.pathsep.join(map(str, wheels)))
    )
    if not found:
        raise Error(
            f"error: cannot find {name}; set PYDPS_MLIR_BIN to the bin directory of an "
            f"MLIR {MLIR_MAJOR} build"
        )
    return found


def run_program(
    command: Sequence[str | Path], given: bytes = b""
) -> subprocess.CompletedProcess[bytes]:
    """Run a command with `given` as its standard input. It cannot outlive this process."""
    return subprocess.run(
        command,
        input=given,
        capture_output=True,
        check=False,
        preexec_fn=partial(end_with, os.getpid()),
    )
