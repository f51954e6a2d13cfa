"""How the time grows with ten times the ops."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import jinja2

import pydps
from benchmarks.common import ALL_FLAGS, HERE, best_times, markdown

# The smaller size of each shape in generated/.
SHAPES = {
    "branches": 300,
    "concat": 300,
    "copy_chain": 300,
    "dynamic_concat": 30,
    "dynamic_live": 300,
    "matmul_layers": 300,
    "nested_loops": 4,
    "tiled_matmuls": 10,
    "written_arguments": 300,
    "written_globals": 300,
}


def generated(name: str, **variables: object) -> Iterator[str]:
    template = (HERE / "generated" / f"{name}.mlir.j2").read_text()
    return jinja2.Template(template, trim_blocks=True).generate(variables)


def _row(name: str, size: int, label: str, flags: dict[str, bool]) -> list[str]:
    programs = ["".join(generated(name, count=count)) for count in (size, 10 * size)]
    rewrites = [partial(pydps.optimize, program, **flags) for program in programs]
    copies = " and ".join(str(rewrite().report.after.copies) for rewrite in rewrites)
    small, large = best_times(rewrites, rounds=2)
    return [name, label, str(size), f"{small:.2f}", f"{large:.2f}", f"{large / small:.1f}", copies]


def table() -> str:
    rows = [
        _row(name, size, label, flags)
        for name, size in SHAPES.items()
        for label, flags in (("default", {}), ("all three", ALL_FLAGS))
    ]
    return markdown(["Shape", "flags", "size", "seconds", "at ten times", "ratio", "copies"], rows)
