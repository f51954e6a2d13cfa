"""Prints the tables of docs/benchmarks.md, in Markdown."""

from __future__ import annotations

import click

from benchmarks import compile_time, generated_code, memory, scaling, weights

TABLES = {
    "copies": memory.copies_and_heap,
    "workspace": memory.workspace,
    "tiled": memory.tiled,
    "time": compile_time.table,
    "scaling": scaling.table,
    "speed": generated_code.table,
    "weights": weights.table,
}


@click.command()
@click.argument("tables", nargs=-1, type=click.Choice(list(TABLES)))
def main(tables: tuple[str, ...]) -> None:
    """Measure pydps and stock MLIR side by side. The default is every table."""
    for name in tables or TABLES:
        click.echo(f"{TABLES[name]()}\n")


main()
