"""What crosses a call: a summary is made from the callee's model and read into the caller's."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from mlir import ir

from pydps._analysis.effects import read_effects
from pydps._analysis.functions import Function, Returned, Summary, Use
from pydps._analysis.model import (
    CERTAIN,
    FREE,
    HAND_OVER,
    KILL,
    OVERWRITE,
    READ,
    USE,
    WRITE,
    Access,
    CallSite,
    Kind,
    Model,
    Storage,
    View,
    between,
)
from pydps._analysis.order import Node, may_follow
from pydps._analysis.reasons import Reason, Refusal
from pydps._analysis.recorder import Recorder
from pydps._analysis.regions import WHOLE
from pydps._analysis.symbolic import Atom, Expr, leaves_of, sole_atom
from pydps._mlir.ops import is_buffer, shape_of

# The size of a recursive call's result before any summary gives it. It agrees with every size.
_UNSETTLED = object()
PENDING = Atom(value=_UNSETTLED).expr


def agreed(exprs: Sequence[Expr]) -> Expr | None:
    """The one value that all paths give."""
    settled = {expr for expr in exprs if _UNSETTLED not in leaves_of(expr)}
    if len(settled) == 1:
        return settled.pop()
    return None if settled or not exprs else PENDING


def empty_summary(function: Function) -> Summary:
    """Where the search for a recursive function's summary starts."""
    ranks = [len(shape_of(type_)) if is_buffer(type_) else 1 for type_ in function.result_types]
    return Summary({}, tuple(Returned(numbers=(PENDING,) * rank) for rank in ranks))


def read_return(recorder: Recorder, node: Node) -> None:
    recorder.model.returns.append(node)
    for number, value in enumerate(node.op.operands):
        if is_buffer(value.type):
            storage = recorder.typed_operand(node, number, READ | HAND_OVER).storage
            function = recorder.model.function.op
            storage.rely_on_alignment(*promised_alignment(node, function, "res_attrs", number))


def promised_alignment(
    node: Node, op: ir.Operation, attributes: str, number: int
) -> tuple[Node | None, int]:
    """The alignment that LLVM is told an argument or a result has; with `node`, if there is one."""
    lists = op.attributes.get(attributes)
    if lists is None or number >= len(lists) or "llvm.align" not in lists[number]:
        return None, 1
    return node, getattr(lists[number]["llvm.align"], "value", 1)


def read_call(recorder: Recorder, node: Node) -> None:
    callee = recorder.model.function.callee_of(node.op)
    for holder in (node.op, callee.op) if callee else ():
        for number, value in (
            enumerate(node.op.operands) if "arg_attrs" in holder.attributes else ()
        ):
            if is_buffer(value.type):
                promise = promised_alignment(node, holder, "arg_attrs", number)
                recorder.view(value, node).storage.rely_on_alignment(*promise)
    if callee is None or callee.summary is None:
        effects = callee and recorder.program.declared.functions.get(callee.name)
        if effects:
            read_effects(recorder, node, node.op, effects)
        else:
            recorder.unknown_op(node)
        return
    buffers = [n for n, value in enumerate(node.op.operands) if is_buffer(value.type)]
    uses: dict[Hashable, Use] = {number: Use(USE) for number in buffers}
    uses.update(callee.summary.uses)
    actuals = {key: _read_use(recorder, node, key, use) for key, use in uses.items()}
    site = CallSite(node, callee, actuals)
    recorder.model.calls.append(site)
    recorder.model.tasks |= callee.summary.tasks
    if callee.summary.may_stop:
        recorder.may_stop(node)
    _read_results(recorder, site, callee.summary)


def _read_use(recorder: Recorder, node: Node, key: Hashable, use: Use) -> Access:
    if isinstance(key, int):
        access = recorder.typed_operand(node, key, use.effect)
    else:
        access = recorder.access(node, recorder.shared(key).view, use.effect)
    storage = access.storage
    if use.captures:
        recorder.capture(node, access.view)
    if use.effect & FREE:
        storage.pin = Refusal(Reason.ESCAPES, node)
    if use.alignment:
        storage.rely_on_alignment(node, use.alignment)
    if use.needs_identity:
        storage.needs_identity = node
        if access.region != WHOLE:
            access.region, access.is_exact = WHOLE, False
    return access


def in_callers_terms(model: Model, site: CallSite, expr: Expr) -> Expr:
    def actual(atom: Atom) -> Expr:
        if atom is sole_atom(PENDING):
            return PENDING
        value = site.node.op.operands[ir.BlockArgument(atom.value).arg_number]
        return model.indices.of(value) if atom.axis is None else model.views[value].shape[atom.axis]

    return model.symbols.unless_wrapping(model.symbols.substitute(expr, actual))


def _read_results(recorder: Recorder, site: CallSite, summary: Summary) -> None:
    node, model = site.node, recorder.model
    callees_own: Storage | None = None
    for number, (value, result) in enumerate(zip(node.op.results, summary.results, strict=True)):
        numbers = [n if n is None else in_callers_terms(model, site, n) for n in result.numbers]
        if not is_buffer(value.type):
            if numbers and numbers[0] is not None:
                recorder.indices.define(value, numbers[0])
        elif summary.is_fresh(number):
            received = recorder.storage(Kind.RECEIVED, value, node, numbers)
            received.is_window, received.may_repeat = result.is_window, result.may_repeat
            received.alignment, received.may_be_absent = result.alignment, result.may_be_absent
            if result.may_be_absent:
                received.pin = Refusal(Reason.RETURNED, node)
        else:
            keys = [key for key in site.actuals if key in result.shared]
            sources = [site.actuals[key].view for key in keys]
            if result.fresh:
                # The results may share it, so it is one storage, and nobody knows who frees it.
                callees_own = callees_own or recorder.storage(Kind.RECEIVED, value, node)
                callees_own.pin = Refusal(Reason.RETURNED, node)
                if result.is_captured:
                    callees_own.capture = Refusal(Reason.ESCAPES, node)
                model.views.pop(value, None)
                sources.append(callees_own.view)
            alias = recorder.alias(value, node, sources, numbers)
            alias.is_choice = result.whole_argument is not None
            alias.may_repeat, alias.alignment = result.may_repeat, result.alignment
            alias.may_be_absent = result.may_be_absent
            for key, source in zip(keys, alias.sources, strict=False):
                source.region = site.actuals[key].region


def summarize(model: Model) -> Summary:
    uses = {key: _use_of(model, storage) for key, storage in model.shared.items()}
    numbering = {storage: number for number, storage in enumerate(model.storages)}
    count = len(model.function.result_types)
    results = tuple(_returned(model, number, numbering) for number in range(count))
    return Summary(uses, results, bool(model.stops), frozenset(model.tasks))


def _use_of(model: Model, storage: Storage) -> Use:
    effect = USE
    for access in storage.accesses:
        # Returning it is no read: the caller's use of the result is.
        if not access.effect & HAND_OVER:
            effect |= access.effect & (READ | WRITE | FREE)
    function = model.function
    if storage.key in function.out_params or _is_overwritten_first(model, storage):
        effect = effect & FREE | OVERWRITE
    elif storage.key in function.clobberable:
        effect |= WRITE
    alignment = storage.alignment if storage.needs_alignment else 0
    return Use(effect, bool(storage.capture), bool(storage.needs_identity), alignment)


def _is_overwritten_first(model: Model, storage: Storage) -> bool:
    first = next((access for access in storage.accesses if access.effect != USE), None)
    if (
        first is None
        or storage.kind is not Kind.ARGUMENT
        or first.node.scope is not model.body.scopes[0]
    ):
        return False
    together = between(storage.accesses, first.node.position, first.node.position)
    return not any(access.effect & READ for access in together) and any(
        access.effect & (CERTAIN | KILL) and access.is_exact and access.region == WHOLE
        for access in together
    )


def _returned(model: Model, number: int, numbering: dict[Storage, int]) -> Returned:
    values = [node.op.operands[number] for node in model.returns]
    if not values or not is_buffer(values[0].type):
        if values:
            return Returned(
                numbers=(_from_arguments(model, [model.indices.of(v) for v in values]),)
            )
        return Returned()
    views = [model.views[value] for value in values]
    roots = {storage for view in views for storage, _ in view.storage.backing()}
    choices = {choice for view in views for choice in view.choices()}
    choice = choices.pop() if len(choices) == 1 else None
    is_argument = choice and choice.storage.kind is Kind.ARGUMENT and choice is choice.storage.view
    sizes = zip(*(view.shape for view in views), strict=True)
    return Returned(
        shared=frozenset(storage.key for storage in roots if not storage.is_local),
        fresh=frozenset(numbering[storage] for storage in roots if storage.is_local),
        # An alloca that is returned is not the caller's to free either.
        is_captured=any(s.is_local and (s.capture or s.kind is Kind.STACK) for s in roots),
        whole_argument=choice.storage.key if choice and is_argument else None,  # type: ignore[arg-type]
        numbers=tuple(_from_arguments(model, along_axis) for along_axis in sizes),
        is_window=any(view.may_be_a_window() for view in views),
        may_repeat=any(s.may_repeat or s.repeats for v in views for s in v.storage.lineage()),
        alignment=max((storage.alignment for storage in roots), default=1),
        may_be_absent=any(map(_may_be_absent, views, model.returns)),
    )


def _may_be_absent(view: View, end: Node) -> bool:
    storage = view.storage
    frees = storage.frees if storage.is_local else ()
    is_freed = any(
        may_follow(end, free.node, storage.view.place) for free in frees if not free.through
    )
    return is_freed or any(each.may_be_absent for each in storage.lineage())


def _from_arguments(model: Model, exprs: Sequence[Expr]) -> Expr | None:
    expr = agreed(exprs)
    return (
        expr if expr is not None and (expr == PENDING or is_known_on_entry(model, expr)) else None
    )


def is_known_on_entry(model: Model, expr: Expr) -> bool:
    entry = model.body.scopes[0].entry
    leaves = leaves_of(expr)
    return _UNSETTLED not in leaves and all(model.definition_of(leaf) is entry for leaf in leaves)
