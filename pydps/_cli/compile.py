"""`pydps compile`."""

import sys
from typing import Any

import click

from pydps._cli.flags import MlirStyleCommand, rewrite_flags
from pydps._cli.supervise import announce, supervised


@click.command(cls=MlirStyleCommand, context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("file", default="-")
@click.option("-o", "--output", metavar="DIR", required=True, help="Write NAME.o and NAME.h here.")
@click.option("--name", help="The prefix of every name in C. Default: the stem of FILE.")
@click.option(
    "--target",
    metavar="TARGET",
    help="host (default), cortex-m0plus, cortex-m4, cortex-m7, cortex-m55, or an LLVM triple.",
)
@click.option("--cpu", metavar="CPU", help="LLVM's name for the processor of a triple or the host.")
@click.option(
    "--float-abi",
    type=click.Choice(["soft", "softfp", "hard"]),
    help="For 32-bit Arm. Default: hard, if the core has an FPU.",
)
@rewrite_flags
def compile(file: str, **settings: Any) -> None:
    """Compile FILE to an object and a C header, with no malloc, and print the memory it needs.

    FILE is whatever pydps-opt takes. Each public function becomes a C function that works in its
    caller's buffers. With no flags the code is the fastest that pydps can make.

    \b
    Examples:
      pydps compile model.mlir -o build
      pydps compile kws.tflite --target cortex-m7 --memory-budget 20KiB -o build

    The exit status is 1 for bad input or an unmet budget, 2 for a bad flag, and 3 if pydps or LLVM
    fails on valid input.
    """

    def run() -> int:
        # Imported here so that --help answers without loading MLIR.
        import pydps
        from pydps._cli.session import read_input, tell
        from pydps._report import text

        compiled = pydps.compile(read_input(file), progress=announce, **settings)
        for note in text.notes(compiled.report):
            tell(note)
        announce("")
        click.echo(str(compiled))
        return 0

    sys.exit(supervised(run))
