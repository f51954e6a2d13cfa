"""Destination-passing style for MLIR.

The names in `__all__` and the module `pydps.builders` are the public surface. They load on first
use, so that `pydps --help` answers without loading MLIR.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pydps._errors import Error
from pydps._version import __version__

if TYPE_CHECKING:
    from pydps._api import Optimized, Pass, apply_patterns, optimize
    from pydps._check import CheckResult, check, jit
    from pydps._report import Report

__all__ = [
    "CheckResult",
    "Error",
    "Optimized",
    "Pass",
    "Report",
    "__version__",
    "apply_patterns",
    "check",
    "jit",
    "optimize",
]

_HOMES = {
    "CheckResult": "_check",
    "Optimized": "_api",
    "Pass": "_api",
    "Report": "_report",
    "apply_patterns": "_api",
    "check": "_check",
    "jit": "_check",
    "optimize": "_api",
}


def __getattr__(name: str) -> Any:
    if name == "builders":
        return import_module("pydps.builders")
    if name not in _HOMES:
        raise AttributeError(f"module 'pydps' has no attribute '{name}'")
    return getattr(import_module(f"pydps.{_HOMES[name]}"), name)
