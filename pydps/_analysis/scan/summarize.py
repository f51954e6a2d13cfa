"""Sums up a function's model for its callers."""

from collections.abc import Sequence

from pydps._analysis.model.call_graph import Function
from pydps._analysis.model.function_model import Model
from pydps._analysis.model.order import Node, may_follow
from pydps._analysis.model.storage import Kind, Storage, View, between, replaces_contents
from pydps._analysis.model.summaries import PENDING, Returned, Summary, Use, agreed
from pydps._analysis.model.symbolic import Expr
from pydps._analysis.ops.annotations import NEW_OUT_PARAM, SCRATCH
from pydps._analysis.ops.effects import CERTAIN, FREE, HAND_OVER, OVERWRITE, READ, USE, WRITE
from pydps._mlir.ops import is_buffer, shape_of


def summarize(model: Model) -> Summary:
    uses = {key: _use_of(model, storage) for key, storage in model.shared.items()}
    numbering = {storage: number for number, storage in enumerate(model.storages)}
    count = len(model.signature.results)
    results = tuple(_returned(model, number, numbering) for number in range(count))
    return Summary(uses, results, bool(model.stops), frozenset(model.tasks), model.may_synchronize)


def _use_of(model: Model, storage: Storage) -> Use:
    effect = USE
    for access in storage.accesses:
        # Returning it is no read: the caller's use of the result is.
        if not access.effect & HAND_OVER:
            effect |= access.effect & (READ | WRITE | FREE)
    if model.is_tagged(storage, NEW_OUT_PARAM) or _is_overwritten_first(model, storage):
        effect = effect & FREE | OVERWRITE
    elif model.is_tagged(storage, SCRATCH):
        effect |= WRITE
    alignment = storage.alignment if storage.needs_alignment else 0
    return Use(effect, bool(storage.capture), bool(storage.needs_identity), alignment)


def _is_overwritten_first(model: Model, storage: Storage) -> bool:
    first = next((access for access in storage.accesses if access.effect != USE), None)
    is_argument = storage.kind is Kind.ARGUMENT
    if first is None or not is_argument or first.node.scope is not model.entry.scope:
        return False
    together = between(storage.accesses, first.node.position, first.node.position)
    return replaces_contents(together)


def _returned(model: Model, number: int, numbering: dict[Storage, int]) -> Returned:
    values = [node.op.operands[number] for node in model.returns]
    if not values:
        return Returned()
    if not is_buffer(values[0].type):
        return Returned(numbers=(_from_arguments(model, list(map(model.indices.of, values))),))
    views = [model.views[value] for value in values]
    roots = {storage for view in views for storage in view.storage.roots()}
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
    return expr if expr is not None and (expr == PENDING or model.is_known_on_entry(expr)) else None


def empty_summary(function: Function) -> Summary:
    """The summary that claims nothing, from which the search for a recursive one starts."""
    ranks = [
        len(shape_of(type_)) if is_buffer(type_) else 1 for type_ in function.signature.type.results
    ]
    return Summary({}, tuple(Returned(numbers=(PENDING,) * rank) for rank in ranks))


def widened(summary: Summary, previous: Summary, gives_up: bool) -> Summary:
    """`summary`, made at least as cautious as `previous`, so that a recursion's search ends."""
    uses = dict(summary.uses)
    for key, old in previous.uses.items():
        new = uses.get(key, old)
        effect = (old.effect | new.effect) & ~CERTAIN | old.effect & new.effect & CERTAIN
        uses[key] = Use(
            effect & ~CERTAIN if effect & READ else effect,
            old.captures or new.captures,
            old.needs_identity or new.needs_identity,
            max(old.alignment, new.alignment),
        )
    results = []
    for new_result, old_result in zip(summary.results, previous.results, strict=True):
        pairs = zip(new_result.numbers, old_result.numbers, strict=False)
        numbers = [None if old is None or (gives_up and new != old) else new for new, old in pairs]
        is_settled = not gives_up or new_result.whole_argument == old_result.whole_argument
        results.append(
            Returned(
                new_result.shared | old_result.shared,
                new_result.fresh | old_result.fresh if gives_up else new_result.fresh,
                new_result.is_captured or old_result.is_captured,
                new_result.whole_argument if is_settled else None,
                tuple(numbers),
                new_result.is_window or old_result.is_window,
                new_result.may_repeat or old_result.may_repeat,
                max(new_result.alignment, old_result.alignment),
                new_result.may_be_absent or old_result.may_be_absent,
            )
        )
    return summary._replace(uses=uses, results=tuple(results))
