"""`pydps.check`."""

from typing import Any

from pydps._check.child import Send, run_in_child
from pydps._check.inputs import GivenInputs, read_given
from pydps._check.other_llvm import require_own_llvm
from pydps._check.supervisor import Progress, Supervisor
from pydps._check.verdicts import CheckResult
from pydps._check.worker import Job
from pydps._errors import Error, InternalError
from pydps._frontends.source import Source, read_source
from pydps._options import Options, PathLike

_LONGEST_TIMEOUT = 1e6  # Waiting takes milliseconds as a C int.


def check(
    before: PathLike,
    after: PathLike | None = None,
    *,
    entry: str | None = None,
    seed: int = 0,
    runs: int = 2,
    dim: int | None = None,
    inputs: GivenInputs | None = None,
    timeout: float = 120.0,
    progress: Progress | None = None,
    **options: Any,
) -> CheckResult:
    """Run two versions of a program on the same inputs, and compare all that they do.

    Each is MLIR text or a path. Without `after`, it is `pydps.optimize(before, **options)`.
    Every public function is checked, or only `entry`, at least `runs` times. `dim` fixes all
    dynamic sizes. `inputs` gives arguments by position; the rest are generated from `seed`.
    `timeout` limits each compilation and run, in seconds. `progress` is told of each.

    Raises `pydps.Error` for bad input. A program that cannot be run is a verdict, not an error.
    """
    for name, value, least in (("seed", seed, 0), ("runs", runs, 1), ("dim", dim or 0, 0)):
        if not isinstance(value, int) or value < least:
            raise Error(f"error: {name} takes an integer of at least {least}, not {value!r}")
    if not isinstance(timeout, int | float) or not timeout > 0:
        raise Error(f"error: timeout takes a positive number of seconds, not {timeout!r}")
    require_own_llvm()
    timeout = min(timeout, _LONGEST_TIMEOUT)
    progress = progress or (lambda _: None)
    parsed_options = Options.from_keywords(options)
    given = read_given(inputs)
    original = read_source(before)
    parsed_options = parsed_options.with_default_shapes(original.stored_shapes)
    if after is None:
        progress("rewriting")
        rewritten = _rewrite(original, options, timeout)
    else:
        rewritten = read_source(after)
    job = Job(original, rewritten, entry, seed, runs, dim, given, parsed_options, timeout)
    return Supervisor(job, progress).run()


def _rewrite(original: Source, options: dict[str, Any], timeout: float) -> Source:
    # Loaded here and not in the child, so that every later child inherits it.
    from pydps._api.rewriting import optimize

    def work(send: Send) -> None:
        send(optimize(original, **options).ir)

    texts: list[object] = []
    if death := run_in_child(work, texts.append, timeout):
        raise InternalError(f"error: rewriting {original.name} {death.how}")
    return read_source(str(texts[0]))
