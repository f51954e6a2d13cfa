"""Prints the tables of docs/benchmarks.md, in Markdown."""

from __future__ import annotations

from functools import partial
from pathlib import Path

import click

from benchmarks import (
    compile_time,
    compiled_speed,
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
    "compiled": compiled_speed.beside_iree,
    "compile-time": compiled_speed.compile_times,
}
# Each reads the files in the folder that an option gives.
FOLDER_TABLES = {
    "networks": (scheduled_memory.table, "networks"),
    "tflite": (tflite.table, "tflite"),
    "tflite-board": (tflite.on_a_board, "tflite"),
    "tflite-speed": (compiled_speed.beside_micro, "tflite"),
}
SUFFIXES = {"networks": ".mlir", "tflite": ".tflite"}
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("tables", nargs=-1, type=click.Choice([*TABLES, *FOLDER_TABLES]))
@click.option("--networks", type=FOLDER, help="The .mlir files for the table `networks`.")
@click.option("--tflite", type=FOLDER, help="The .tflite files for the tables `tflite*`.")
def main(tables: tuple[str, ...], **folders: Path | None) -> None:
    """Measure pydps and its peers side by side. The default is every table that has its input."""
    available = dict(TABLES)
    for name, (table, option) in FOLDER_TABLES.items():
        suffix = SUFFIXES[option]
        if folder := folders[option]:
            files = sorted(folder.glob(f"*{suffix}"))
            if not files:
                raise click.UsageError(f"{folder} has no {suffix} file")
            available[name] = partial(table, files)
        elif name in tables:
            raise click.UsageError(f"the table {name} needs --{option} DIRECTORY")
    for name in tables or available:
        click.echo(f"{available[name]()}\n")


main()
