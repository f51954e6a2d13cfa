"""The report for a terminal: remarks in MLIR's form, and a table."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from pydps._mlir.diagnostics import LineReader, Position, format_diagnostic
from pydps._report.peaks import highest_peak
from pydps._report.values import Decision, Report, Totals

_NOUNS = {"alloc": ("allocation", "allocations"), "copy": ("copy", "copies")}
_REQUIRED_KINDS = {"no-alloc": "alloc", "no-copy": "copy"}
_LISTED_POSITIONS = 8

STATS = (
    ("allocs", "allocs"),
    ("copies", "copies"),
    ("copied_bytes", "bytes copied"),
    ("peak_bytes", "peak heap"),
    ("workspace_bytes", "workspace"),
    ("lower_bound_bytes", "lower bound"),
)


def in_units(count: int) -> str:
    for unit, size in (("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)):
        if count >= size:
            return f"{count / size:,.1f} {unit}"
    return f"{count} B"


def figure(totals: Totals, field: str) -> str:
    number: int = getattr(totals, field)
    return in_units(number) if field.endswith("_bytes") else f"{number:,}"


def stats_table(report: Report) -> str:
    rows = [("", "before", "after")]
    for field, label in STATS:
        is_only_after = field in ("workspace_bytes", "lower_bound_bytes")
        before = "-" if is_only_after else figure(report.before, field)
        rows.append((label, before, figure(report.after, field)))
    return "\n".join(f"{label:<12} {before:>12} {after:>12}" for label, before, after in rows)


def notes(report: Report) -> Iterator[str]:
    for note in report.notes:
        severity = "warning" if note.kind in ("op-on-tensors", "schedule-failed") else "note"
        yield format_diagnostic(note.position, severity, note.message)


def grouped(decisions: Iterable[Decision]) -> list[list[Decision]]:
    """The decisions in groups of one cause. Groups and members are ordered by bytes."""
    groups: dict[object, list[Decision]] = {}
    for each in sorted(decisions, key=lambda decision: -decision.bytes):
        key = each.kind, each.removed, each.reason, each.pattern, each.remedy
        groups.setdefault(key, []).append(each)
    return sorted(groups.values(), key=lambda g: (g[0].removed, -sum(each.bytes for each in g)))


def explanations(report: Report, line_at: LineReader, *, with_removed: bool) -> Iterator[str]:
    if report.schedule:
        yield from (
            _shown(each.position, "remark", each.message, line_at) for each in report.schedule.moves
        )
        yield "\n".join(_at_the_peak(report, "remark", schedule_in_brief(report), line_at))
    chosen = (each for each in report.decisions if with_removed or not each.removed)
    for first, *others in grouped(chosen):
        lines = _explanation(first, "remark", line_at)
        if others:
            lines.append(format_diagnostic(first.position, "note", _likewise(first, others)))
        yield "\n".join(lines)


def schedule_in_brief(report: Report) -> str:
    assert report.schedule is not None
    old, new = in_units(report.schedule.unscheduled_bytes), in_units(report.after.workspace_bytes)
    if not report.schedule.moves:
        return f"the program keeps its order, and its workspace of {new}"
    extra = f"about {report.schedule.extra_arithmetic:.0%} more arithmetic"
    return f"the schedule takes the workspace from {old} to {new}, for {extra}"


def over_budget(nearest: Report, budget: int, line_at: LineReader, is_dynamic: bool) -> str:
    least = max(each.after.workspace_bytes + each.after.peak_bytes for each in nearest.functions)
    message = f"no schedule fits in {budget:,} bytes; the least found is {least:,} bytes"
    if is_dynamic:
        message += " with each dynamic size at 4, and grows with them; fix them with --shape"
    elif nearest.after.peak_bytes:
        message += f", of which {nearest.after.peak_bytes:,} cannot go in the workspace"
    return "\n".join(_at_the_peak(nearest, "error", message, line_at))


def _at_the_peak(report: Report, severity: str, message: str, line_at: LineReader) -> Iterator[str]:
    peak = highest_peak(report)
    buffers = peak.buffers if peak else []
    yield format_diagnostic(buffers[0].position if buffers else None, severity, message)
    for buffer in buffers[:_LISTED_POSITIONS]:
        words = f"live at the peak: {buffer.type} ({in_units(buffer.bytes)})"
        yield _shown(buffer.position, "note", words, line_at)
    if rest := buffers[_LISTED_POSITIONS:]:
        words = f"and {len(rest)} more ({in_units(sum(each.bytes for each in rest))})"
        yield format_diagnostic(rest[0].position, "note", words)
    if report.schedule and (obstacle := report.schedule.obstacle):
        yield _shown(
            obstacle.position, "note", f"what stops the next step: {obstacle.message}", line_at
        )


def _shown(position: Position | None, severity: str, message: str, line_at: LineReader) -> str:
    return format_diagnostic(position, severity, message, line_at(position) if position else None)


def unmet_requirements(report: Report, requirements: Sequence[str], line_at: LineReader) -> str:
    kinds = {_REQUIRED_KINDS[name] for name in requirements}
    left = [each for each in report.decisions if each.kind in kinds and not each.removed]
    return "\n".join(line for each in left for line in _explanation(each, "error", line_at))


def _explanation(decision: Decision, severity: str, line_at: LineReader) -> list[str]:
    shown = partial(_shown, line_at=line_at)
    subject = f"{_NOUNS[decision.kind][0]} of {decision.type} ({in_units(decision.bytes)})"
    if decision.removed:
        return [shown(decision.position, severity, f"{subject} is removed [{decision.pattern}]")]
    message = f"{subject} stays: {decision.message} [{decision.reason}]"
    lines = [shown(decision.position, severity, message)]
    if decision.blocker_message:
        lines.append(shown(decision.blocker, "note", decision.blocker_message))
    return [
        *lines,
        format_diagnostic(decision.position, "note", f"what would help: {decision.remedy}"),
    ]


def _likewise(first: Decision, others: Sequence[Decision]) -> str:
    def short(position: Position) -> str:
        is_same_file = first.position and position.file == first.position.file
        return f"{position.line}:{position.column}" if is_same_file else str(position)

    positions = list(dict.fromkeys(short(each.position) for each in others if each.position))
    listed = positions[:_LISTED_POSITIONS] + ["..."] * (len(positions) > _LISTED_POSITIONS)
    noun, total = _NOUNS[first.kind][len(others) > 1], sum(each.bytes for each in others)
    where = f", at {', '.join(listed)}" if listed else ""
    return f"likewise {len(others)} more {noun} ({in_units(total)}){where}"
