"""How the time grows with ten times the ops."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import jinja2

import pydps
from benchmarks.common import ALL_FLAGS, HERE, best_times, markdown

_SMALL, _LARGE = 500, 5000


def generated(name: str, **variables: object) -> Iterator[str]:
    template = (HERE / "generated" / f"{name}.mlir.j2").read_text()
    return jinja2.Template(template, trim_blocks=True).generate(variables)


def table() -> str:
    rows = []
    for name in ("copy_chain", "matmul_layers"):
        for label, flags in (("default", {}), ("all three", ALL_FLAGS)):
            programs = ["".join(generated(name, count=count)) for count in (_SMALL, _LARGE)]
            small, large = best_times([partial(pydps.optimize, p, **flags) for p in programs], 3)
            rows.append([name, label, f"{small:.2f}", f"{large:.2f}", f"{large / small:.1f}"])
    return markdown(["Seconds", "flags", f"{_SMALL:,}", f"{_LARGE:,}", "ratio"], rows)
