"""Which switched-off conditions does the generator catch? `python -m tests.fuzz.catches`"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from random import Random

import click

import pydps
from pydps._check.child import run_in_child

from .mutations import MUTATIONS
from .programs import FAMILIES, Program, generate
from .properties import examine, warm_up

_TIMEOUT = 60.0


def _rewritten_without(program: Program, conditions: Sequence[str]) -> object:
    outputs: list[object] = []
    with ExitStack() as stack, suppress(pydps.Error):
        for name in conditions:
            stack.enter_context(MUTATIONS[name]())
        run_in_child(
            lambda send: send(pydps.optimize(program.text, **program.options).ir),
            outputs.append,
            _TIMEOUT,
        )
    return outputs


def _at_work(program: Program, conditions: Sequence[str], right: object) -> list[str]:
    """Those that change the output. Most programs need none, so they are tried in groups."""
    if not conditions or _rewritten_without(program, conditions) == right:
        return []
    if len(conditions) == 1:
        return list(conditions)
    half = len(conditions) // 2
    return _at_work(program, conditions[:half], right) + _at_work(program, conditions[half:], right)


@click.command()
@click.argument("conditions", nargs=-1, type=click.Choice(list(MUTATIONS)))
@click.option("--programs", default=3000, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(conditions: tuple[str, ...], programs: int, seed: int) -> None:
    """Name, for each condition, the first generated program that fails without it."""
    warm_up()
    left = list(conditions or MUTATIONS)
    total = len(left)
    for number in range(programs):
        family = FAMILIES[number % len(FAMILIES)]
        name = f"{family}-{seed}-{number}"
        program = generate(Random(name), family)
        for condition in _at_work(program, left, _rewritten_without(program, [])):
            with MUTATIONS[condition]():
                failure = examine(program).failure
            if failure in ("differs", "not what NumPy gives", "rewrite fails"):
                click.echo(f"{condition}: {name} ({failure})")
                left.remove(condition)
        if not left:
            break
    click.echo(f"Caught {total - len(left)} of {total}. Not caught: {', '.join(left) or 'none'}")


if __name__ == "__main__":
    main()
