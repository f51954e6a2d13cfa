"""The route through `pydps.compile` and `pydps.jit`: both must do what the plain loops do."""

from __future__ import annotations

import re
import tempfile
from collections import Counter
from typing import Any

import numpy as np

import pydps
from benchmarks.c_function import CFunction
from pydps._check.child import Send, run_in_child
from pydps._errors import InternalError

from ..compiled.reference import difference, inputs_for, outcome
from .programs import Program
from .properties import TIMEOUT, Finding, warm_up

# The refusals that a valid program may meet.
_REFUSALS = re.compile(
    r"allocation of .* stays|no schedule fits|cannot become an out-param|is recursive|"
    "contiguous elements|stands alone|left on tensors"
)
_RUNS = 4


def examine_compiled(program: Program) -> Finding:
    warm_up()
    messages: list[Any] = ["compile fails"]
    try:
        death = run_in_child(lambda send: send(_examine(program, send)), messages.append, TIMEOUT)
        problem = f"it {death.how}" if death else ""
    except pydps.Error as error:
        problem = str(error)
    return Finding(messages[-1], problem) if problem else messages[-1]


def _examine(program: Program, send: Send) -> Finding:
    options = {name: value for name, value in program.options.items() if name != "patterns"}
    if not {"minimize_memory", "memory_budget"} & options.keys():
        options |= {"fuse_elementwise": True, "fold_views": True}
    finding = Finding()
    with tempfile.TemporaryDirectory() as folder:
        try:
            finding.rewritten = pydps.optimize(program.text, **options).ir
            functions = {
                "jit": pydps.jit(
                    finding.rewritten, "main", args_may_alias="args_may_alias" in options
                )
            }
            compiled = pydps.compile(program.text, folder, name="net", **options)
            functions["object"] = CFunction(compiled, "net_main")
        except pydps.Error as error:
            if isinstance(error, InternalError) or not (refusal := _REFUSALS.search(str(error))):
                raise
            finding.counts[f"refused: {refusal[0].split()[0]}"] += 1
    for name, function in functions.items() if finding.rewritten else ():
        send(f"{name} fails")
        finding.counts += Counter([f"{name} ran"])
        if words := _first_difference(program, finding.rewritten, function):
            finding.failure, finding.detail = f"{name} differs", words
            break
    return finding


def _first_difference(program: Program, rewritten: str, function: Any) -> str | None:
    """Globals carry over from one run to the next."""
    plain, given = pydps.jit(rewritten, "main", opt_level=0), program.settings["inputs"]
    given = {number: np.array(value) for number, value in enumerate(given)}
    for run in range(_RUNS):
        inputs = inputs_for(
            rewritten,
            "main",
            run=run,
            dim=program.settings["dim"],
            given=given,
            signs="positive vectors",
        )
        (results, arguments), (ours, our_arguments) = (
            outcome(plain, inputs),
            outcome(function, inputs),
        )
        has_scratch = "pydps.scratch" in rewritten or "bufferization.writable" in program.text
        if words := difference(results, ours) or (
            not has_scratch and difference(arguments, our_arguments, "argument")
        ):
            return f"run {run}: {words}"
    return None
