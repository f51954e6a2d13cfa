"""`pydps-opt`, which is also `pydps opt`."""

import sys
from functools import partial
from typing import Any

import click

from pydps._cli.flags import MlirStyleCommand, rewrite_flags, with_switches
from pydps._cli.start_up import load_bare_bindings, prepare_scripts
from pydps._cli.supervise import supervised
from pydps._options import EMIT_FORMS, Options
from pydps._version import __version__

_SWITCHES = {
    "--stats": "Print a table of allocations, copies and bytes.",
    "--split-input-file": "Rewrite the pieces between '// -----' lines one by one.",
    "--emit-bytecode": "Write MLIR bytecode.",
    "--mlir-print-op-generic": "Print ops in generic form.",
    "--mlir-print-debuginfo": "Print source locations.",
    "--mlir-print-ir-after-all": "Print the IR after each pass that changes it, on stderr.",
    "--mlir-timing": "Print the time of each pass, on stderr.",
}


@click.command(cls=MlirStyleCommand, context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("file", default="-")
@click.option("-o", "--output", metavar="FILE", help="Write here. Default: standard output.")
@rewrite_flags
@click.option(
    "--emit",
    type=click.Choice(EMIT_FORMS),
    help="Buffers (default); IR marked for stock mlir-opt; destination-passing tensors; "
    "or the transform script that --minimize-memory would run.",
)
@click.option(
    "--explain",
    type=click.Choice(["kept", "all"]),
    metavar="[=all]",
    help="Say why each copy and allocation stays. With =all, also what was removed.",
)
@click.option("--json", "json_path", metavar="FILE", help="Write the whole report as JSON.")
@partial(with_switches, _SWITCHES)
@click.version_option(__version__, prog_name="pydps-opt")
def opt(**settings: Any) -> None:
    """Turn the functions in FILE into destination-passing style, without needless copies.

    FILE holds TOSA, linalg on tensors or bufferized MLIR, as text or bytecode. The default is
    standard input.

    \b
    Examples:
      pydps-opt model.mlir -o model.dps.mlir
      pydps-opt model.mlir --explain --stats -o /dev/null
      pydps-opt model.mlir --workspace --fold-views --require=no-alloc
      pydps-opt step.mlir --donate 0:0 --donate 2:1

    The exit status is 1 for bad input or an unmet requirement, 2 for a bad flag, and 3 if pydps or
    MLIR fails on valid input.
    """

    def run() -> int:
        # Imported here so that --help answers without loading MLIR.
        load_bare_bindings()
        prepare_scripts(Options.from_keywords({"patterns": settings["patterns"]}).patterns)
        from pydps._cli.session import Session

        return Session(settings).run()

    sys.exit(supervised(run))
