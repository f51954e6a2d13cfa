"""The report as one HTML page that needs no other file."""

import base64
import hashlib
import shlex
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import jinja2

from pydps._frontends.source import Source
from pydps._mlir.diagnostics import Position, printable
from pydps._report import plots, text
from pydps._report.excerpts import read_excerpts
from pydps._report.peaks import highest_peak
from pydps._report.values import Report
from pydps._version import __version__

_PAGE = Path(__file__).with_name("page")
_SIGNATURE_HEAD = 50
_SIGNATURE_TAIL = 190


def render_page(report: Report, source: Source, flags: Sequence[str]) -> str:
    """The whole page. `flags` are the words of the command line that chose the rewrite."""
    script = (_PAGE / "report.js").read_text(encoding="utf-8")
    functions = sorted(
        report.functions,
        key=lambda f: (-f.after.peak_bytes - f.after.workspace_bytes, -f.before.peak_bytes),
    )
    template = _environment().get_template("report.html.j2")
    return template.render(
        report=report,
        functions=functions,
        peak=highest_peak(report),
        kept=text.grouped(each for each in report.decisions if not each.removed),
        excerpts=read_excerpts(source, _shown_positions(report)),
        title=Path(source.name).name,
        flags=flags,
        command=shlex.join(["pydps", "report", source.name, *flags]),
        version=__version__,
        style=(_PAGE / "report.css").read_text(encoding="utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_PAGE),
        autoescape=True,
        finalize=_without_controls,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(
        STATS=text.STATS,
        figure=text.figure,
        schedule_in_brief=text.schedule_in_brief,
        live_plot=plots.live_plot,
        workspace_plot=plots.workspace_plot,
    )
    environment.filters.update(in_units=text.in_units, commas="{:,}".format, abridged=_abridged)
    return environment


def _without_controls(value: object) -> object:
    """Text without the characters that reorder what is around them, or that UTF-8 cannot encode."""
    if isinstance(value, str | Position) and not hasattr(value, "__html__"):
        return printable(str(value))
    return value


def _shown_positions(report: Report) -> Iterator[Position | None]:
    for function in report.functions:
        yield from (each.position for each in function.buffers_after if each.offset is not None)
    if report.schedule:
        yield from (move.position for move in report.schedule.moves)
        yield report.schedule.obstacle.position if report.schedule.obstacle else None
    for decision in report.decisions:
        if not decision.removed:
            yield from (decision.position, decision.blocker)


def _abridged(signature: str) -> str:
    """A long signature without its middle. A network has hundreds of weights there."""
    if len(signature) <= 2 * (_SIGNATURE_HEAD + _SIGNATURE_TAIL):
        return signature
    head, tail = signature[:_SIGNATURE_HEAD], signature[-_SIGNATURE_TAIL:]
    return f"{head.rsplit(', ', 1)[0]}, …, {tail.split(', ', 1)[-1]}"
