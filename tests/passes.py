"""Runs some of the passes alone: `python tests/passes.py FILE --pass NAME [pydps-opt's flags]`."""

from dataclasses import replace

import click

from pydps._cli.flags import rewrite_flags
from pydps._driver import new_run, take_turn
from pydps._frontends.source import new_context, read_source
from pydps._options import Options
from pydps.pipeline import AFTER, BEFORE, LOOP

PASSES = {each.name: each for each in (*BEFORE, *LOOP, *AFTER)}


def after_pass(each, program, options):
    """The IR after the pass, and whether that changed it. All it knows comes from the text."""
    source = read_source(program)
    module = source.parse(new_context(options.allow_unregistered_dialect)).operation
    with module.context, module.location:
        run = new_run(module, options, source, is_reported=True)
        has_changed = take_turn(run, each)
    module.verify()
    return str(module), has_changed


@click.command()
@click.argument("file", type=click.File())
@click.option("--pass", "names", type=click.Choice(list(PASSES)), multiple=True, required=True)
@click.option("--emit")
@click.option("--for-speed", is_flag=True, help="As `pydps compile` does.")
@rewrite_flags
def main(file, names, for_speed, **flags):
    text, options = file.read(), replace(Options.from_keywords(flags), for_speed=for_speed)
    for name in names:
        text, _ = after_pass(PASSES[name], text, options)
    click.echo(text)


if __name__ == "__main__":
    main()
