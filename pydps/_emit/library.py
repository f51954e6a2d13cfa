"""Renders what `pydps script` prints: the patterns, alone or in a library for stock `mlir-opt`."""

from importlib import import_module

from mlir import ir

from pydps._analysis.ops.effects import EFFECTS, ELEMENT, PURE_DIALECTS, READ, USE
from pydps._analysis.ops.task_ends import CONCURRENT_OPS, ENDING_OPS
from pydps._analysis.scan.read_views import VIEW_READERS
from pydps._mlir.joins import BRANCHES, YIELDS
from pydps._mlir.pdll import CompiledPatterns, compile_patterns, render_patterns, run_pdll
from pydps._mlir.templates import render
from pydps._options import ALLOC_TO_ARG, COPY_REMOVAL
from pydps._version import __version__

_OTHER_PLAIN = (
    "bufferization.clone", "func.call", "func.func", "func.return", "linalg.index", "linalg.yield",
    "memref.alloc", "memref.alloca", "memref.copy", "memref.get_global",
)  # fmt: skip
_OTHER_PASSING = (
    "affine.apply", "affine.delinearize_index", "affine.linearize_index", "affine.max",
    "affine.min", "linalg.index", "linalg.yield", "memref.alloc", "memref.alloca",
    "memref.get_global", "scf.reduce.return", "ub.poison",
)  # fmt: skip
# What the patterns and the guards of @remove_copies must agree on.
_COPY_OUT = {"mark": "pydps.tmp.copy_out", "cast_depth": 2, "most_axes": 8}


def render_library(patterns: tuple[str, ...], args_may_alias: bool = False) -> str:
    """A transform library that needs no other file and does not depend on the payload."""
    compiled = compile_patterns(patterns)
    alloc_to_arg = None
    if ALLOC_TO_ARG in patterns:
        name = "AllocToArg_memref_alloc"
        alloc_to_arg = CompiledPatterns(_by_name(compiled.body)[name], (name,))
    own = render("patterns/private_buffer.pdll.j2")
    if COPY_REMOVAL in patterns:
        own += _copy_out_patterns() + render("patterns/layout_probes.pdll.j2", **_COPY_OUT)
    return render(
        "transform_scripts/library.mlir.j2",
        version=__version__,
        patterns=patterns,
        args_may_alias=args_may_alias,
        pdl=compiled,
        ending_ops=sorted(ENDING_OPS),
        plain_ops=_plain_ops(),
        passing_ops=_passing_ops(),
        alloc_to_arg=alloc_to_arg,
        removes_copies=COPY_REMOVAL in patterns,
        own_patterns=_by_name(run_pdll(source=own)),
        **_access_ops(),
        **_COPY_OUT,
    )


def render_pdll(patterns: tuple[str, ...]) -> str:
    """The patterns of `@apply_marked`, then those of `@remove_copies`."""
    own = f"\n{_copy_out_patterns()}" if COPY_REMOVAL in patterns else ""
    return render_patterns(patterns) + own


def render_pdl(patterns: tuple[str, ...]) -> str:
    return run_pdll(source=render_pdll(patterns))


def _copy_out_patterns() -> str:
    return render("patterns/copy_out.pdll.j2", **_COPY_OUT)


def _pure_ops() -> set[str]:
    """The ops of the pure dialects. A script matches whole names only."""
    dialects = [import_module(f"mlir.dialects.{prefix.rstrip('.')}") for prefix in PURE_DIALECTS]
    members = (member for dialect in dialects for member in vars(dialect).values())
    return {member.OPERATION_NAME for member in members if hasattr(member, "OPERATION_NAME")}


def _plain_ops() -> list[str]:
    """The ops that neither free a buffer nor keep it."""
    others = {*EFFECTS, *VIEW_READERS, *ENDING_OPS, *BRANCHES, *YIELDS, *_OTHER_PLAIN}
    return sorted(_pure_ops() | others)


def _passing_ops() -> list[str]:
    """The ops that touch no memory, and that a run always gets past."""
    holders = {name for name in ENDING_OPS if not name.startswith(CONCURRENT_OPS)}
    names = {*_pure_ops(), *VIEW_READERS, *holders, *YIELDS, *_OTHER_PASSING}
    return sorted(names - {name for name, row in EFFECTS.items() if row.operands})


def _access_ops() -> dict[str, list[str]]:
    """The rows of `EFFECTS` that do nothing but read or write buffers, and two kinds of them."""
    rows = {
        name: row
        for name, row in sorted(EFFECTS.items())
        if row.operands
        and not (row.views or row.needs_alignment or row.may_stop or row.synchronizes)
    }
    return {
        "access_ops": list(rows),
        "reading_ops": [
            name for name, row in rows.items() if {*row.operands.values()} <= {USE, READ}
        ],
        "layout_bound_ops": [
            name
            for name, row in rows.items()
            if not row.takes_any_layout or row.footprint not in (None, ELEMENT)
        ],
    }


def _by_name(patterns: str) -> dict[str, str]:
    """Each `pdl.pattern` op of that text."""
    with ir.Context(load_on_create_dialects=[]) as context:
        context.enable_multithreading(False)
        module = ir.Module.parse(patterns)
        return {
            op.attributes["sym_name"].value: op.operation.get_asm(use_local_scope=True).rstrip()
            for op in module.body.operations
        }
