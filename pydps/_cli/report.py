"""`pydps report`."""

import sys
from collections.abc import Iterator, Mapping
from typing import Any

import click

from pydps._cli.flags import MlirStyleCommand, rewrite_flags
from pydps._cli.supervise import announce, supervised
from pydps._emit.files import would_replace, write_output
from pydps._errors import Error


@click.command(cls=MlirStyleCommand, context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("file", default="-")
@click.option("-o", "--output", metavar="FILE", help="Write here. Default: standard output.")
@rewrite_flags
def report(file: str, output: str | None, **flags: Any) -> None:
    """Show what the rewrite does to FILE's memory, as one HTML page that works offline.

    The page has the figures before and after, live bytes over each function, the layout of its
    workspace, and why each remaining copy and allocation stays.

    \b
    Examples:
      pydps report model.mlir -o report.html
      pydps report model.mlir --workspace --fold-views -o report.html

    The exit status is 1 for bad input or an unmet requirement, 2 for a bad flag, and 3 if pydps or
    MLIR fails on valid input.
    """

    def run() -> int:
        # Imported here so that --help answers without loading MLIR.
        from pydps._cli.session import Session, read_input
        from pydps._report.html import render_page

        for path in (file, *flags["effects"], *flags["pdll"]):
            if would_replace(output, path):
                raise Error(f"{output}: error: the page would replace an input; choose another -o")
        session = Session(flags)
        source = read_input(file)
        result = session.rewrite(source).report
        announce("report")
        page = render_page(result, source, list(_as_words(flags)))
        announce("")
        write_output(output, page.encode())
        return 0

    sys.exit(supervised(run))


def _as_words(flags: Mapping[str, Any]) -> Iterator[str]:
    for name, given in flags.items():
        flag = f"--{name.replace('_', '-')}"
        for value in given if isinstance(given, tuple) else (given,):
            if value is True:
                yield flag
            elif isinstance(value, str):
                yield f"{flag}={value}"
