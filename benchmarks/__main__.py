"""Prints the tables of docs/benchmarks.md, in Markdown."""

from __future__ import annotations

from functools import partial
from pathlib import Path

import click

from benchmarks import (
    compile_time,
    generated_code,
    memory,
    scaling,
    scheduled_memory,
    scheduled_speed,
    tflite,
    weights,
)

TABLES = {
    "copies": memory.copies_and_heap,
    "workspace": memory.workspace,
    "tiled": memory.tiled,
    "time": compile_time.table,
    "scaling": scaling.table,
    "speed": generated_code.table,
    "weights": weights.table,
    "schedule": scheduled_memory.table,
    "schedule-speed": scheduled_speed.table,
    "budgets": scheduled_speed.curve,
}
# Each reads the files with this suffix in the folder that the option of its name gives.
FOLDER_TABLES = {"networks": (scheduled_memory.table, ".mlir"), "tflite": (tflite.table, ".tflite")}
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("tables", nargs=-1, type=click.Choice([*TABLES, *FOLDER_TABLES]))
@click.option("--networks", type=FOLDER, help="The .mlir files for the table `networks`.")
@click.option("--tflite", type=FOLDER, help="The .tflite files for the table `tflite`.")
def main(tables: tuple[str, ...], **folders: Path | None) -> None:
    """Measure pydps and its peers side by side. The default is every table that has its input."""
    available = dict(TABLES)
    for name, (table, suffix) in FOLDER_TABLES.items():
        if folder := folders[name]:
            files = sorted(folder.glob(f"*{suffix}"))
            if not files:
                raise click.UsageError(f"{folder} has no {suffix} file")
            available[name] = partial(table, files)
        elif name in tables:
            raise click.UsageError(f"the table {name} needs --{name} DIRECTORY")
    for name in tables or available:
        click.echo(f"{available[name]()}\n")


main()
