"""What would remove a copy or an allocation. A flag is named only once it is known to help."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from mlir import ir

from pydps._analysis.model.function_model import Model, Transfer
from pydps._analysis.model.reasons import Reason, Refusal
from pydps._analysis.model.storage import Access, Kind
from pydps._analysis.model.subsets import WHOLE, are_disjoint
from pydps._analysis.ops.annotations import NEW_OUT_PARAM
from pydps._analysis.ops.effects import EFFECTS, WRITE
from pydps._analysis.ops.task_ends import CONCURRENT_OPS
from pydps._convention import RESULT
from pydps._mlir.ops import is_buffer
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
        changes = dict(self.changes)
        if "donate" in changes:
            changes["donate"] = options.donate + changes["donate"]
        if "effects" in changes:
            changes["effects"] = (*options.effects, *map(_as_effects_file, changes["effects"]))
        return replace(options, **changes)


def _as_effects_file(declared: tuple[str, str, tuple[int, ...]]) -> Mapping[str, Any]:
    """The most that a declaration could promise: the op only reads those operands."""
    table, name, buffers = declared
    entry = {"reads": list(buffers), "needs_alignment": False}
    return {table: {name: entry | {"any_layout": True} if table == "ops" else entry}}


def advice_on_copy(
    model: Model, copy: Transfer, refusal: Refusal, options: Options
) -> list[Advice]:
    """What might help, the best first."""
    proved = [Advice(_NOTHING)] if _is_unavoidable(model, copy) else []
    return [*_donation_for(model, copy), *_by_reason(model, refusal, options), *proved]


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
        op, callee = blocker.op, model.function.callee_of(blocker.op)
        buffers = tuple(number for number, each in enumerate(op.operands) if is_buffer(each.type))
        declared = ("functions", callee.name, buffers) if callee else ("ops", op.name, buffers)
        words = (
            "add that op to the effects file"
            if options.effects
            else "--effects, to declare what that op does"
        )
        advice.append(Advice(words, (("effects", (declared,)),)))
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
    is_given = all(
        each.kind is Kind.ARGUMENT or (each.kind is Kind.GLOBAL and each.is_writable)
        for each in (source, target)
    )

    def leaves_it_needed(write: Access) -> bool:
        is_earlier_fill = (
            write.node.address in model.fills and write.node.position < copy.node.position
        )
        return (
            write is copy.target
            or is_earlier_fill
            or are_disjoint(write.subset, copy.target.subset)
        )

    return (
        is_given
        and source is not target
        and model.function.has_outside_callers
        and target.is_live_on_exit
        and copy.node.scope is model.entry.scope
        and not any(access.effect & WRITE for access in source.accesses)
        and all(
            leaves_it_needed(access)
            for near in target.accesses_near(copy.target.subset, copy.node)
            for access in near
            if access.effect & WRITE
        )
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
    # Most donations and declarations help, and one run for all of a kind is enough to show that.
    changes = [change for each in advice.values() for one in each for change in one.changes]
    together = {
        kind: Advice(
            "", ((kind, tuple(dict.fromkeys(new[0] for name, new in changes if name == kind))),)
        )
        for kind in ("donate", "effects")
    }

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
            trials = [*(together[name] for name, _ in each.changes if name in together), each]
            if not each.changes or any(helps(trial, decisions[number]) for trial in trials):
                decisions[number] = replace(decisions[number], remedy=each.words)
                break
    return replace(report, decisions=tuple(decisions))


def _kept(report: Report) -> Counter[Hashable]:
    return Counter(_place_of(each) for each in report.decisions if not each.removed)


def _place_of(decision: Decision) -> Hashable:
    return decision.kind, decision.function, decision.position
