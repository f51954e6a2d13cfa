"""Compiles PDLL to the PDL dialect with the real `mlir-pdll`."""

from dataclasses import dataclass
from functools import lru_cache

from mlir import ir

from pydps._errors import Error
from pydps._mlir.programs import find_program, run_program
from pydps._mlir.templates import render


@dataclass(frozen=True)
class CompiledPatterns:
    """`pdl.pattern` ops as text, and their names in the order of the source."""

    body: str
    names: tuple[str, ...]


def render_patterns(patterns: tuple[str, ...]) -> str:
    return render("patterns/all.pdll.j2", patterns=patterns)


def run_pdll(*arguments: str, source: str = "") -> str:
    """The PDL module that `mlir-pdll` makes of a file in `arguments`, or else of `source`."""
    done = run_program([find_program("mlir-pdll"), "-x", "mlir", *arguments], source.encode())
    if done.returncode:
        complaint = done.stderr.decode(errors="replace").rstrip()
        raise Error(complaint or f"error: mlir-pdll ended with status {done.returncode}")
    return done.stdout.decode(errors="replace")


def compile_patterns(patterns: tuple[str, ...]) -> CompiledPatterns:
    return compile_pdll(render_patterns(patterns))


def compile_pdll(source: str) -> CompiledPatterns:
    patterns = compile_each(source)
    return CompiledPatterns(
        "\n".join(each.body for each in patterns), tuple(each.names[0] for each in patterns)
    )


@lru_cache(maxsize=64)
def compile_each(source: str) -> tuple[CompiledPatterns, ...]:
    with ir.Context(load_on_create_dialects=[]) as context:
        context.enable_multithreading(False)
        module = ir.Module.parse(run_pdll(source=source))
        return tuple(
            CompiledPatterns(
                op.get_asm(use_local_scope=True).rstrip(), (op.attributes["sym_name"].value,)
            )
            for op in (each.operation for each in module.body.operations)
        )
