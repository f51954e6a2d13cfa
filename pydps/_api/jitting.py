"""`pydps.jit`."""

from typing import Any

from pydps._check.jitted import JitFunction
from pydps._check.loading import Entry
from pydps._codegen.targets import host, machine_of
from pydps._codegen.tuning import Tuning


def jit(
    module: Any, entry: str | None = None, *, opt_level: int = 2, args_may_alias: bool = False
) -> JitFunction:
    """Compile a function for this machine, to call on NumPy arrays.

    `module` is what `pydps.optimize` returned, MLIR text, a path or an `ir.Module`. `entry` may be
    left out if one function is public. `args_may_alias` lets inputs that are written overlap.
    """
    loaded, tuning = Entry(module, entry), None
    if opt_level:  # Level 0 gives the plain loops that the checker runs.
        machine = machine_of(host())
        tuning = Tuning(machine, "__pydps_", args_may_alias=args_may_alias, may_use_panels=True)
    return JitFunction(loaded, loaded.compile(opt_level, tuning=tuning), args_may_alias)
