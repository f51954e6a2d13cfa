"""What must hold of every generated program."""

from __future__ import annotations

import difflib
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import combinations
from typing import Any

import pydps
from pydps._check.child import Send, run_in_child
from pydps._check.inputs import read_given
from pydps._check.verdicts import FunctionResult
from pydps._check.worker import Job, Lessons, Worker, shared_context
from pydps._frontends.source import read_source
from pydps._options import PATTERNS, Options

from .programs import Program
from .stock import rewritten_or_refused, run_one_shot

TIMEOUT = 60.0
_WARM_UP = """
func.func @main(%a: tensor<4xf32>) -> tensor<4xf32> {
  %sum = arith.addf %a, %a : tensor<4xf32>
  return %sum : tensor<4xf32>
}
"""


@dataclass
class Finding:
    """`failure` is a short name for the property that does not hold, if one does not."""

    failure: str | None = None
    detail: str = ""
    rewritten: str = ""
    counts: Counter[str] = field(default_factory=Counter)


@cache
def warm_up() -> None:
    """Fill pydps's caches in this process, so that no child has to."""
    shared_context(False)
    for size in range(1, len(PATTERNS) + 1):
        for patterns in combinations(PATTERNS, size):
            pydps.optimize(_WARM_UP, patterns=patterns)


def examine(program: Program) -> Finding:
    """Rewrite the program twice, and run it before and after. A crash is a finding too."""
    warm_up()
    outputs: list[Any] = []

    def rewrite_twice(send: Send) -> None:
        finding = _rewrite(program)
        send(finding)
        send(_rewrite_again(program, finding))

    try:
        death = run_in_child(rewrite_twice, outputs.append, TIMEOUT)
        problem = f"pydps {death.how}" if death else ""
    except pydps.Error as error:
        problem = str(error)
    if not outputs:
        return Finding("rewrite fails", problem)

    finding: Finding = outputs[0]
    compare(program, finding, _check_in_child)
    if not finding.failure and problem:
        finding.failure, finding.detail = "second run fails", problem
    elif not finding.failure and outputs[1] != finding.rewritten:
        finding.failure = "second run differs"
        finding.detail = difference(finding.rewritten, outputs[1])
    return finding


def difference(first: str, second: str) -> str:
    return "\n".join(difflib.unified_diff(first.splitlines(), second.splitlines(), lineterm=""))


def examine_generator(program: Program) -> Finding:
    """Check the program against itself, which finds any use of memory that it must not make."""
    finding = Finding(rewritten=program.text)
    options = {name: value for name, value in program.options.items() if name != "donate"}
    compare(replace(program, options=options), finding, _check_in_child)
    return finding


def examine_with_library(program: Program) -> Finding:
    """The library may refuse the program, but not change what it does."""
    options = {name: True for name in program.options if name == "args_may_alias"}
    try:
        rewritten, removed = rewritten_or_refused(program.text, **options)
    except pydps.Error as error:
        return Finding("rewrite fails", str(error))
    if rewritten is None:
        return Finding(counts=Counter(refused=1))
    finding = Finding(rewritten=rewritten, counts=Counter({"copy removed": int(removed > 0)}))
    # The oracle calls a function by pydps's tags, and the library leaves MLIR's.
    compare(replace(program, options=options, oracle=None), finding, _check_in_child)
    return finding


def examine_on_tensors(program: Program) -> Finding:
    """If One-Shot Bufferize takes the program, it must take what `--emit=tensor` makes of it."""
    finding = examine(replace(program, options={"emit": "tensor"}, oracle=None))
    if finding.failure or run_one_shot(program.text).returncode:
        return finding
    finding.counts["taken by One-Shot"] += 1
    if (after := run_one_shot(finding.rewritten)).returncode:
        finding.failure, finding.detail = "refused by One-Shot", after.stderr[:2000]
    return finding


def examine_many(programs: Sequence[Program]) -> list[Finding]:
    """The same as `examine` on each, in half the time: one child does all that pass."""
    warm_up()
    findings: list[Any] = []

    def until_one_fails(send: Send) -> None:
        for program in programs[len(findings) :]:
            finding = _rewrite(program)
            compare(program, finding, check_here)
            if finding.failure or _rewrite_again(program, finding) != finding.rewritten:
                return
            send(finding)

    while len(findings) < len(programs):
        with suppress(pydps.Error):
            run_in_child(until_one_fails, findings.append, TIMEOUT)
        findings += map(examine, programs[len(findings) : len(findings) + 1])
    return findings


def _rewrite(program: Program) -> Finding:
    optimized = pydps.optimize(program.text, **program.options)
    removed = {each.removed for each in optimized.report.decisions if each.kind == "copy"}
    counts = Counter({"copy removed": int(True in removed), "copy refused": int(False in removed)})
    return Finding(rewritten=optimized.ir, counts=counts)


def _rewrite_again(program: Program, finding: Finding) -> str:
    """This also parses and verifies the first output."""
    return str(pydps.optimize(finding.rewritten, **program.options).ir)


def _check_in_child(program: Program, rewritten: str) -> pydps.CheckResult:
    keywords = program.settings | program.options
    return pydps.check(program.text, rewritten, timeout=TIMEOUT, **keywords)


def check_here(program: Program, rewritten: str) -> pydps.CheckResult:
    """`pydps.check` with its defaults, and no protection from a crash."""
    sources = read_source(program.text), read_source(rewritten)
    options = Options.from_keywords(program.options)
    given = read_given(program.settings["inputs"])
    job = Job(*sources, None, 0, 2, program.settings["dim"], given, options, TIMEOUT)
    messages: list[object] = []
    worker = Worker(job, messages.append, Lessons())
    worker.check(worker.entries(), together=True)
    return pydps.CheckResult(tuple(each for each in messages if isinstance(each, FunctionResult)))


def compare(
    program: Program, finding: Finding, check: Callable[[Program, str], pydps.CheckResult]
) -> None:
    try:
        result = check(program, finding.rewritten)
    except pydps.Error as error:
        finding.failure, finding.detail = "invalid program", str(error)
        return
    if any(function.notes for function in result.functions):
        finding.failure = "ill-defined program"
    elif result.verdict == "unchecked" and "is all NaN" in str(result):
        finding.counts["overflowed to NaN"] += 1
    elif not result:
        finding.failure = result.verdict
    finding.detail = str(result)
    if program.oracle and not finding.failure:
        disagreements: list[Any] = []
        oracle = program.oracle
        death = run_in_child(
            lambda send: send(oracle.disagreement(finding.rewritten)),
            disagreements.append,
            TIMEOUT,
        )
        if problem := f"it {death.how}" if death else disagreements[0]:
            finding.failure, finding.detail = "not what NumPy gives", problem
