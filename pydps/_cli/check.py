"""`pydps check`."""

import shutil
import sys
from pathlib import Path
from typing import Any

import click

from pydps._cli.flags import MlirStyleCommand, rewrite_flags
from pydps._errors import Error, InternalError

_STATUSES = {"same": 0, "differs": 1, "unchecked": 3}
_BAD_INPUT = 2


@click.command(cls=MlirStyleCommand)
@click.argument("before", metavar="FILE", type=click.Path(path_type=Path, allow_dash=True))
@click.argument("after", required=False, type=click.Path(path_type=Path, allow_dash=True))
@click.option("--entry", metavar="NAME", help="Check this function. Default: every public one.")
@click.option("--seed", type=int, metavar="N", help="Seed of the generated inputs. Default: 0.")
@click.option("--runs", type=int, metavar="N", help="Sets of inputs to try. Default: 2.")
@click.option("--dim", type=int, metavar="N", help="Fix the size of all dynamic dimensions.")
@click.option("--inputs", metavar="FILE.npz", help="Your own inputs, named arg0, arg1 and so on.")
@click.option(
    "--timeout", type=float, metavar="SECONDS", help="For each compilation and run. Default: 120."
)
@rewrite_flags
def check(before: Path, after: Path | None, **settings: Any) -> None:
    """Run a program before and after rewriting, and compare.

    With AFTER, compare FILE to that instead. The exit status is 0 for same, 1 for differs, 2 for
    bad input and 3 for could not be checked.
    """
    import pydps
    from pydps._frontends.source import read_bytes

    given = {name: value for name, value in settings.items() if value is not None}
    try:
        try:
            programs: list[Any] = [
                read_bytes("<stdin>", sys.stdin.buffer.read()) if path == Path("-") else path
                for path in (before, after)
            ]
            result = pydps.check(*programs, progress=_show_progress, **given)
        finally:
            _show_progress("")
    except Error as error:
        click.echo(str(error), err=True)
        sys.exit(_STATUSES["unchecked"] if isinstance(error, InternalError) else _BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(130)  # Click would make it 1, which means "differs".
    click.echo(str(result))
    sys.exit(_STATUSES[result.verdict])


def _show_progress(text: str) -> None:
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns - 1
        click.echo(f"\r\x1b[K{text[:width]}", err=True, nl=False)
