"""Destination-passing style for MLIR.

The names in `__all__` and the module `pydps.builders` are the public surface. They load on first
use, so that `pydps --help` answers without loading MLIR.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pydps._errors import Error
from pydps._version import __version__

if TYPE_CHECKING:
    from pydps._api.checking import check
    from pydps._api.compiling import Compiled, compile
    from pydps._api.jitting import jit
    from pydps._api.rewriting import Optimized, Pass, apply_patterns, optimize
    from pydps._check.verdicts import CheckResult
    from pydps._report.values import Report

__all__ = [
    "CheckResult",
    "Compiled",
    "Error",
    "Optimized",
    "Pass",
    "Report",
    "__version__",
    "apply_patterns",
    "check",
    "compile",
    "jit",
    "optimize",
]

_MODULES = {
    **dict.fromkeys(("Optimized", "Pass", "apply_patterns", "optimize"), "_api.rewriting"),
    **dict.fromkeys(("Compiled", "compile"), "_api.compiling"),
    "CheckResult": "_check.verdicts",
    "Report": "_report.values",
    "check": "_api.checking",
    "jit": "_api.jitting",
}


def __getattr__(name: str) -> Any:
    if name == "builders":
        return import_module("pydps.builders")
    if name not in _MODULES:
        raise AttributeError(f"module 'pydps' has no attribute '{name}'")
    return getattr(import_module(f"pydps.{_MODULES[name]}"), name)
