"""The long run: `python -m tests.fuzz --programs 10000 --seed 0 --jobs 2`."""

from __future__ import annotations

import multiprocessing
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from random import Random

import click

from .compiled import examine_compiled
from .mutations import MUTATIONS
from .networks.properties import examine_network
from .programs import FAMILIES, LIBRARY_FAMILIES, NETWORKS, generate
from .properties import (
    Finding,
    examine_generator,
    examine_many,
    examine_on_tensors,
    examine_with_library,
    warm_up,
)

_BATCH = 25
_ROUTES = {
    "pydps": examine_many,
    "library": partial(map, examine_with_library),
    "tensor": partial(map, examine_on_tensors),
    "compile": partial(map, examine_compiled),
    "none": partial(map, examine_generator),
}


def _run_batch(
    seed: int, families: tuple[str, ...], route: str, numbers: range
) -> list[tuple[str, str, Finding]]:
    """A program depends on its name alone."""
    names, programs = [], []
    for number in numbers:
        family = families[number % len(families)]
        names.append(f"{family}-{seed}-{number}")
        programs.append(generate(Random(names[-1]), family))
    is_scheduled = route == "pydps" and NETWORKS in families
    findings = map(examine_network, programs) if is_scheduled else _ROUTES[route](programs)
    # An oracle is made of closures, which cannot be sent to another process.
    return list(zip(names, map(str, programs), findings, strict=True))


def _save(directory: Path, name: str, program: str, finding: Finding) -> Path:
    path = directory / str(finding.failure).replace(" ", "-") / f"{name}.mlir"
    path.parent.mkdir(parents=True, exist_ok=True)
    comments = "".join(f"// {line}\n" for line in finding.detail.splitlines())
    path.write_text(f"{program}\n{comments}")
    path.with_suffix(".after").write_text(finding.rewritten)
    return path


@click.command()
@click.option("--programs", default=1000, show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.option("--jobs", default=1, type=click.IntRange(1), show_default=True)
@click.option(
    "--family", "families", type=click.Choice(sorted({*LIBRARY_FAMILIES, NETWORKS})), multiple=True
)
@click.option("--failures", default="fuzz-failures", type=Path, show_default=True, metavar="DIR")
@click.option("--stop-after", type=int, metavar="N", help="Stop at this many failures.")
@click.option(
    "--route",
    type=click.Choice(list(_ROUTES)),
    default="pydps",
    help="What rewrites each program. With none, it is checked against itself.",
)
@click.option("--without", type=click.Choice(list(MUTATIONS)), help="Switch off a condition.")
def main(
    programs: int,
    seed: int,
    jobs: int,
    families: tuple[str, ...],
    failures: Path,
    stop_after: int | None,
    route: str,
    without: str | None,
) -> None:
    """Check pydps on generated programs, and save each that fails with its flags."""
    if NETWORKS in families and len(set(families)) > 1:
        raise click.UsageError(f"the family {NETWORKS} runs alone")
    if without:
        warm_up()
        click.get_current_context().with_resource(MUTATIONS[without]())
    start = time.monotonic()
    counts: Counter[str] = Counter(programs=0, failed=0)
    batches = [range(programs)[first : first + _BATCH] for first in range(0, programs, _BATCH)]
    families = families or (LIBRARY_FAMILIES if route == "library" else FAMILIES)
    run_batch = partial(_run_batch, seed, families, route)
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"))
    try:
        for name, program, finding in chain.from_iterable(pool.map(run_batch, batches)):
            counts.update({"programs": 1, **finding.counts})
            if finding.failure:
                counts.update(["failed", f"failed: {finding.failure}"])
                path = _save(failures, name, program, finding)
                click.echo(f"{path}: {finding.detail.partition(chr(10))[0][:200]}")
            if counts["failed"] == stop_after:
                break
            if counts["programs"] % 500 == 0:
                click.echo(f"{counts['programs']} programs, {counts['failed']} failed", err=True)
    finally:
        pool.shutdown(cancel_futures=True)
    for label, number in counts.items():
        click.echo(f"{number:7} {label}")
    click.echo(f"{time.monotonic() - start:7.0f} seconds")
    sys.exit(1 if counts["failed"] else 0)


if __name__ == "__main__":
    main()
