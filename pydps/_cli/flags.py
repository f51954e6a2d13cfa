"""The flags that choose what pydps does to a program. Each has a Python option of the same name."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from pydps._options import PATTERNS

Command = TypeVar("Command", bound=Callable[..., Any])

_SWITCHES = {
    "--fuse-elementwise": "Run MLIR's elementwise fusion before bufferizing.",
    "--fold-views": "Read transposes and broadcasts through strided views.",
    "--workspace": "Put all temporaries in one buffer that the caller provides.",
    "--workspace-spaces": "As --workspace, with one more for each other memory space.",
    "--minimize-memory": "Reorder, tile and fuse for the smallest workspace.",
    "--extern-out-params": "Give out-params to declarations that return buffers, too.",
    "--identity-layouts": "Give no op a strided buffer in place of a plain one.",
    "--args-may-alias": "Do not assume that written arguments overlap nothing.",
    "--allow-unregistered-dialect": "Accept ops of unknown dialects.",
}
_LISTS = {
    "--shape": ("[@F:]ARG=1x96x96x3", "Fix an argument's dynamic sizes. Repeatable."),
    "--donate": (
        "[@F:]ARG[:RESULT]",
        "Compute a result in an argument, or without one put temporaries there. Repeatable. "
        "'marked' follows the front end.",
    ),
    "--require": ("no-alloc,no-copy", "Fail, with reasons, if any of these remain."),
    "--effects": ("FILE", "TOML that declares what your ops and external functions do."),
    "--transform": ("FILE", "Run your own transform script first. Repeatable."),
    "--pdll": ("FILE", "Apply your own PDLL patterns before bufferizing. Repeatable."),
    "--pdll-late": ("FILE", "Apply them to the buffers, before copies are removed. Repeatable."),
}


class MlirStyleCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """As in mlir-opt, one dash will do for a long option. `--explain` takes no next word."""
        names = {name for parameter in self.get_params(ctx) for name in parameter.opts}
        end = args.index("--") if "--" in args else len(args)
        spelled = [
            f"-{word}" if word.startswith("-") and f"-{word.partition('=')[0]}" in names else word
            for word in args[:end]
        ]
        spelled = ["--explain=kept" if word == "--explain" else word for word in spelled]
        return super().parse_args(ctx, spelled + args[end:])


def rewrite_flags(command: Command) -> Command:
    """Add the flags to a click command, which receives them as `pydps.optimize` keywords."""
    for name, (metavar, text) in reversed(_LISTS.items()):
        command = click.option(name, multiple=True, metavar=metavar, help=text)(command)
    text = "Reorder, tile and fuse as far as needed for a workspace of this size, such as 64KiB."
    command = click.option("--memory-budget", metavar="SIZE", help=text)(command)
    text = f"The rewrites. Default: {','.join(PATTERNS)}."
    return click.option("--patterns", metavar="LIST", help=text)(with_switches(_SWITCHES, command))


def with_switches(helps: dict[str, str], command: Command) -> Command:
    for name, text in reversed(helps.items()):
        command = click.option(name, is_flag=True, help=text)(command)
    return command
