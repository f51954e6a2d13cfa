"""What must hold of a scheduled network, beyond what must hold of every program."""

from __future__ import annotations

import re
import tempfile
from collections import Counter
from dataclasses import replace
from typing import Any
from zlib import crc32

import pydps
from pydps._check.child import Send, run_in_child
from pydps._errors import InternalError

from ..programs import Program
from ..properties import TIMEOUT, Finding, check_here, compare, difference, warm_up
from ..stock import run_library

_GOALS = ("minimize_memory", "memory_budget")
_LEAST = re.compile(r"no schedule fits in [\d,]+ bytes; the least found is ([\d,]+) bytes")
_WORKSPACE = re.compile(r"(, )?(%\w+: )?memref<[^>]*> \{[^}]*pydps\.workspace[^}]*\}")
# Lent bytes may be viewed as wider elements, for which the caller must align them.
_ALIGNMENT = re.compile(r"pydps\.alignment = \d+ : i64, ")
# One program in so many also goes by way of its script.
_REPLAYED = 3


class _Broken(Exception):
    """Its arguments are a failure's name and its detail."""


def examine_network(program: Program) -> Finding:
    """A crash is a finding too, named for the step that it ends."""
    warm_up()
    messages: list[Any] = ["rewrite fails"]
    try:
        death = run_in_child(lambda send: _Trial(program, send).run(), messages.append, TIMEOUT)
        problem = f"it {death.how}" if death else ""
    except pydps.Error as error:
        problem = str(error)
    return Finding(messages[-1], problem) if problem else messages[-1]


class _Trial:
    def __init__(self, program: Program, send: Send) -> None:
        self._program, self._send, self._finding = program, send, Finding()
        self._options = dict(program.options)
        others = {name: value for name, value in self._options.items() if name not in _GOALS}
        self._unscheduled = others | {"workspace": True}

    def run(self) -> None:
        try:
            self._examine()
        except _Broken as broken:
            self._finding.failure, self._finding.detail = broken.args
        self._send(self._finding)

    def _examine(self) -> None:
        self._send("unscheduled rewrite fails")
        plain = pydps.optimize(self._program.text, **self._unscheduled)
        self._send("rewrite fails")
        if (scheduled := self._schedule()) is None:
            return
        self._finding.rewritten = scheduled.ir
        self._count(scheduled.report)
        self._check(scheduled.ir, "")
        self._compare_memory(scheduled.report, plain.report)
        # pydps goes on without a script that MLIR refuses, but it should have written none.
        # Its own audit refuses those with a slice that the search cannot foresee.
        for note in (each for each in scheduled.report.notes if each.kind == "schedule-failed"):
            if "error: a tile of" not in note.message:
                raise _Broken("script refused", note.message)
            self._finding.counts["refused by the audit"] += 1
        self._send("second run fails")
        again = pydps.optimize(scheduled.ir, **self._options).ir
        if again != scheduled.ir:
            raise _Broken("second run differs", difference(scheduled.ir, again))
        if self._finding.counts["scheduled"] and crc32(scheduled.ir.encode()) % _REPLAYED == 0:
            self._replay(scheduled.report)

    def _schedule(self) -> pydps.Optimized | None:
        """If the budget is refused, the least figure that the error names takes its place."""
        try:
            return pydps.optimize(self._program.text, **self._options)
        except pydps.Error as error:
            if isinstance(error, InternalError) or not (least := _LEAST.search(str(error))):
                raise
            self._finding.counts["budget refused"] += 1
            if "fix them with --shape" in str(error):
                return None
            figure = int(least[1].replace(",", ""))
            if figure <= self._options["memory_budget"]:
                raise _Broken("refused though it fits", str(error)) from None
        self._options["memory_budget"] = figure
        self._send("least figure refused")
        return pydps.optimize(self._program.text, **self._options)

    def _count(self, report: pydps.Report) -> None:
        assert report.schedule is not None
        kinds = {move.kind for move in report.schedule.moves}
        self._finding.counts += Counter(
            {"scheduled": int(bool(kinds)), **{f"scheduled: {kind}": 1 for kind in sorted(kinds)}}
        )

    def _check(self, rewritten: str, route: str) -> None:
        self._send(f"{route}check fails")
        found = Finding(rewritten=rewritten)
        compare(replace(self._program, options=self._options), found, check_here)
        self._finding.counts += found.counts
        if found.failure:
            self._finding.rewritten = rewritten
            raise _Broken(route + found.failure, found.detail)

    def _compare_memory(self, report: pydps.Report, plain: pydps.Report) -> None:
        new, old = report.after, plain.after
        if new.workspace_bytes > old.workspace_bytes or new.allocs > old.allocs:
            raise _Broken("more memory", f"{new}, and unscheduled {old}")
        budget = self._options.get("memory_budget")
        if budget is not None and new.workspace_bytes + new.peak_bytes > budget:
            raise _Broken("over budget", f"{new} for a budget of {budget}")
        signatures = [
            "\n".join(_ALIGNMENT.sub("", _WORKSPACE.sub("", f.signature)) for f in each.functions)
            for each in (plain, report)
        ]
        if signatures[0] != signatures[1]:
            raise _Broken("other signature", difference(*signatures))

    def _replay(self, report: pydps.Report) -> None:
        self._send("script fails")
        text = self._program.text
        script = pydps.optimize(text, **self._options, emit="schedule").ir
        with tempfile.NamedTemporaryFile("w", suffix=".mlir") as file:
            file.write(script)
            file.flush()
            replayed = pydps.optimize(text, **self._unscheduled, transform=file.name)
        self._finding.counts["replayed with --transform"] += 1
        sizes = [each.after.workspace_bytes for each in (report, replayed.report)]
        if sizes[0] != sizes[1]:
            raise _Broken("script gives another workspace", "{} bytes, then {}".format(*sizes))
        if replayed.ir != self._finding.rewritten:
            self._check(replayed.ir, "script: ")
        # The script is for the program with its sizes fixed, which only pydps can make.
        if "shape" not in self._options:
            if (stock := run_library(text, script)).returncode:
                raise _Broken("script fails in mlir-opt", stock.stderr[:2000])
            self._finding.counts["replayed in mlir-opt"] += 1
