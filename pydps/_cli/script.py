"""`pydps script`."""

import sys

import click

from pydps._cli.supervise import supervised
from pydps._emit.files import write_output
from pydps._options import PATTERNS, Options


@click.command()
@click.option("-o", "--output", metavar="FILE", help="Write here. Default: standard output.")
@click.option("--patterns", metavar="LIST", help=f"The rewrites. Default: {','.join(PATTERNS)}.")
@click.option(
    "--args-may-alias", is_flag=True, help="Do not assume that written arguments overlap nothing."
)
@click.option(
    "--emit",
    type=click.Choice(["transform", "pdll", "pdl"]),
    default="transform",
    help="The library (default), the rendered patterns or the compiled patterns.",
)
def script(output: str | None, patterns: str | None, args_may_alias: bool, emit: str) -> None:
    """Print a transform library for stock mlir-opt.

    \b
    pydps script -o pydps.mlir
    mlir-opt-22 in.mlir \\
      --transform-preload-library=transform-library-paths=pydps.mlir \\
      --transform-interpreter
    """

    def run() -> int:
        chosen = Options.from_keywords({"patterns": patterns}).patterns
        write_output(output, _render(emit, chosen, args_may_alias).encode())
        return 0

    sys.exit(supervised(run))


def _render(emit: str, patterns: tuple[str, ...], args_may_alias: bool) -> str:
    # Imported here so that --help answers without loading MLIR.
    from pydps._emit.library import render_library, render_pdl, render_pdll

    if emit == "transform":
        return render_library(patterns, args_may_alias)
    return render_pdll(patterns) if emit == "pdll" else render_pdl(patterns)
