"""The entry points."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from pydps._cli.supervise import CANNOT_FINISH
from pydps._version import __version__

_SUBCOMMANDS = ("opt", "compile", "check", "report", "script")


@contextmanager
def _telling_system_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        click.echo(f"error: cannot read or write: {error.strerror or error}", err=True)
        os._exit(CANNOT_FINISH)  # A usual exit would try again to write what is buffered.


class _Subcommands(click.Group):
    """Subcommand `x` is the function `x` of the module `x` beside this one."""

    def main(self, *arguments: Any, **keywords: Any) -> Any:
        with _telling_system_errors():
            return super().main(*arguments, **keywords)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _SUBCOMMANDS:
            return None
        command: click.Command = getattr(import_module(f"pydps._cli.{cmd_name}"), cmd_name)
        return command


@click.group(cls=_Subcommands)
@click.version_option(__version__, prog_name="pydps")
def main() -> None:
    """Turn MLIR functions into destination-passing style."""


def opt_main() -> None:
    gc.disable()  # Imports make no garbage worth looking for.
    from pydps._cli.opt import opt

    with _telling_system_errors():
        opt(prog_name="pydps-opt")
