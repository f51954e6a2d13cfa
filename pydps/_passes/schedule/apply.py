"""Runs a schedule's script, phase by phase."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial

from mlir import ir

from pydps._mlir.building import Builder
from pydps._mlir.ops import blocks_of, body, nested_ops, ops_in
from pydps._mlir.transform import ScriptError, run_sequence
from pydps._passes.schedule.audit import settle_claims
from pydps._passes.schedule.script_hazards import may_have_empty_tiles
from pydps._passes.user.rehearsal import failure_of, on_one_thread

_OPS_ON_A_SHELF = 24
_FUSING_PHASES = ("narrow", "tile")


def apply_script(text: str, module: ir.Operation) -> None:
    """Do what the script's entry does, which is to include one sequence after another."""
    script = ir.Module.parse(text, context=module.context)
    for step in ops_in(body(ops_in(script.body)[0]))[:-1]:
        name = step.attributes["target"].value
        run_phase = partial(_run_phase, script, name, module)
        if name in _FUSING_PHASES and may_have_empty_tiles(module):
            with on_one_thread(module.context):
                if complaint := failure_of(run_phase, "a tile, which may be empty"):
                    raise ScriptError(complaint.partition("\n")[0])
        run_phase()
    settle_claims(module)
    try:
        module.verify()
    except ir.MLIRError as error:
        raise ScriptError(str(error)) from None


def _run_phase(script: ir.Module, name: str, module: ir.Operation) -> None:
    with _shelved(module) if name == "tile" else nullcontext():
        run_sequence(script, name, module)


@contextmanager
def _shelved(module: ir.Operation) -> Iterator[None]:
    """Put the ops of each function on shelves, which makes fusion linear in the function's size.

    `fuse_into_containing_op` prints two ops, for a message that it hardly ever needs. To print an
    op, MLIR verifies and numbers all of the nearest isolated op around it. A shelf is one. Values
    do cross it, but nothing else that the script does verifies the IR.
    """
    shelves = []
    for function in [op for op in nested_ops(module) if op.name == "func.func"]:
        for block in blocks_of(function):
            ops = ops_in(block)[:-1]
            for start in range(0, len(ops), _OPS_ON_A_SHELF):
                shelves.append(Builder.before(ops[start]).op("builtin.module", regions=1))
                inside = shelves[-1].regions[0].blocks.append()
                for op in ops[start : start + _OPS_ON_A_SHELF]:
                    inside.append(op)
    yield
    for shelf in shelves:
        for op in ops_in(body(shelf)):
            op.move_before(shelf)
        shelf.erase()
