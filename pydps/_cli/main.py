"""The entry points."""

from __future__ import annotations

from importlib import import_module

import click

from pydps._version import __version__

_SUBCOMMANDS = ("opt", "check", "report", "script")


class _Subcommands(click.Group):
    """Subcommand `x` is the function `x` of the module `x` beside this one."""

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
    from pydps._cli.opt import opt

    opt(prog_name="pydps-opt")
