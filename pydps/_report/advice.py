"""What would remove a copy or an allocation. A flag is named only once it is known to help."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from mlir import ir

from pydps._analysis.model.function_model import Model, Transfer
from pydps._analysis.model.reasons import Reason, Refusal
from pydps._analysis.model.storage import Kind, between
from pydps._analysis.model.subsets import WHOLE, are_disjoint
from pydps._analysis.ops.annotations import NEW_OUT_PARAM
from pydps._analysis.ops.effects import EFFECTS, WRITE
from pydps._analysis.ops.task_ends import CONCURRENT_OPS
from pydps._convention import RESULT
from pydps._options import PATTERNS, Donation, Options
from pydps._report.values import Decision, Report, Totals

_NOTHING = "nothing can; the caller must find these elements in another buffer"
# With these dialects `--effects` would not help: pydps knows their ops, or they keep an address.
_KNOWN_DIALECTS = ("affine.", "bufferization.", "func.", "linalg.", "llvm.", "memref.", "scf.")


class Advice(NamedTuple):
    """Words for the user, and the change to the options that has to be tried before them."""

    words: str
    changes: tuple[tuple[str, Any], ...] = ()

    def applied_to(self, options: Options) -> Options:
        added = {
            name: options.donate + new if name == "donate" else new for name, new in self.changes
        }
        return replace(options, **added)


def advice_on_copy(
    model: Model, copy: Transfer, refusal: Refusal, options: Options
) -> list[Advice]:
    """What might help, the best first."""
    proved = [Advice(_NOTHING)] if _is_unavoidable(model, copy) else []
    return [*_donation_for(model, copy), *(proved or _by_reason(model, refusal, options))]


def advice_on_allocation(model: Model, refusal: Refusal, options: Options) -> list[Advice]:
    if refusal.reason is Reason.INTERMEDIATE and not options.workspace:
        # The workspace's own conditions hold. Only a caller in the module could spoil it.
        return [Advice("--workspace", (("workspace", True),) if model.function.is_called else ())]
    if refusal.reason is Reason.MEMORY_SPACE:
        return [Advice("--workspace-spaces", (("workspace", True), ("workspace_spaces", True)))]
    return _by_reason(model, refusal, options)


def _by_reason(model: Model, refusal: Refusal, options: Options) -> list[Advice]:
    reason, blocker = refusal
    advice = [_FLAGS[reason]] if reason in _FLAGS else []
    if (
        reason in (Reason.ESCAPES, Reason.MAY_ALIAS)
        and blocker
        and _can_be_declared(model, blocker.op)
    ):
        advice.append(Advice("--effects, to declare what that op does"))
    return [each for each in advice if not each.changes or each.applied_to(options) != options]


_FLAGS = {
    Reason.CARRIED: Advice("--workspace", (("workspace", True),)),
    Reason.IDENTITY_LAYOUTS: Advice("leave out --identity-layouts", (("identity_layouts", False),)),
    Reason.MAY_ALIAS: Advice(
        "leave out --args-may-alias, if written arguments overlap nothing",
        (("args_may_alias", False),),
    ),
    Reason.PATTERN_OFF: Advice("add it to --patterns", (("patterns", PATTERNS),)),
}


def _can_be_declared(model: Model, op: ir.Operation | None) -> bool:
    if op is None or len(op.regions) or op.name.startswith(CONCURRENT_OPS) or op.name in EFFECTS:
        return False
    callee = model.function.callee_of(op)
    return not callee.has_body if callee else not op.name.startswith(_KNOWN_DIALECTS)


def _is_unavoidable(model: Model, copy: Transfer) -> bool:
    """Whether the copy takes what one of the caller's buffers held to where it stays in another."""
    source, target = copy.source.storage, copy.target.storage
    is_given = all(each.kind in (Kind.ARGUMENT, Kind.GLOBAL) for each in (source, target))
    later = between(target.accesses, copy.node.end + 1, model.body.scopes[-1].terminator.end)
    return (
        is_given
        and source is not target
        and model.function.has_outside_callers
        and target.is_live_on_exit
        and copy.node.scope is model.entry.scope
        and not any(access.effect & WRITE for access in source.accesses)
        and all(are_disjoint(a.subset, copy.target.subset) for a in later if a.effect & WRITE)
    )


def _donation_for(model: Model, copy: Transfer) -> list[Advice]:
    """The flag that lets a result start in the argument that it starts as a copy of."""
    source, target = copy.source.storage, copy.target.storage
    function = model.function
    if source.kind is not Kind.ARGUMENT or not model.is_tagged(target, NEW_OUT_PARAM):
        return []
    is_whole = copy.source.subset == copy.target.subset == WHOLE
    if not is_whole or model.is_tagged(source, NEW_OUT_PARAM) or source.view.layout is None:
        return []
    if target.view.layout is None or source.view.layout.shape != target.view.layout.shape:
        return []
    assert isinstance(source.key, int) and isinstance(target.key, int)
    result = model.signature.arguments[target.key].tags[RESULT].value
    prefix = "" if function.is_public and len(function.siblings) == 1 else f"@{function.name}:"
    words = f"--donate {prefix}{source.key}:{result}, if the caller can give up that argument"
    return [Advice(words, (("donate", (Donation(function.name, source.key, result),)),))]


def with_tried_advice(
    report: Report,
    advice: Mapping[int, list[Advice]],
    options: Options,
    report_with: Callable[[Options], Report | None],
) -> Report:
    """Give each decision, by its number, the first of its advice that helps."""
    before, decisions = _kept(report), list(report.decisions)
    # Most donations help, and one run for all of them is enough to show that.
    donations = dict.fromkeys(
        d for each in advice.values() for a in each for d in dict(a.changes).get("donate", ())
    )
    all_donations = Advice("", (("donate", tuple(donations)),))

    @cache
    def outcome(trial: Advice) -> tuple[Totals, Counter[Hashable]] | None:
        other = report_with(trial.applied_to(options))
        return None if other is None else (other.after, _kept(other))

    def helps(trial: Advice, decision: Decision) -> bool:
        if (found := outcome(trial._replace(words=""))) is None:
            return False
        (totals, kept), old = found, report.after
        is_better = (
            totals.allocs < old.allocs
            if decision.kind == "alloc"
            else totals.copies < old.copies and totals.allocs <= old.allocs
        )
        return is_better and kept[_place_of(decision)] < before[_place_of(decision)]

    for number, candidates in advice.items():
        for each in candidates:
            trials = [all_donations, each] if "donate" in dict(each.changes) else [each]
            if not each.changes or any(helps(trial, decisions[number]) for trial in trials):
                decisions[number] = replace(decisions[number], remedy=each.words)
                break
    return replace(report, decisions=tuple(decisions))


def _kept(report: Report) -> Counter[Hashable]:
    return Counter(_place_of(each) for each in report.decisions if not each.removed)


def _place_of(decision: Decision) -> Hashable:
    return decision.kind, decision.function, decision.position
