"""Where each result of each function goes under the calling convention."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pydps._analysis.model.call_graph import Function
from pydps._analysis.model.function_model import CallSite, Model
from pydps._analysis.model.order import Node, Scope, enclosing_scopes, may_follow
from pydps._analysis.model.reasons import Reason
from pydps._analysis.model.storage import Access, Kind, Storage
from pydps._analysis.model.summaries import Returned
from pydps._analysis.model.symbolic import Expr, leaves_of
from pydps._analysis.ops.annotations import DONATED, WAS_TENSOR
from pydps._analysis.ops.effects import FREE, HAND_OVER, READ, WRITE
from pydps._analysis.ops.task_ends import CONCURRENT_OPS
from pydps._analysis.queries.overlap import Overlaps
from pydps._convention import WORKSPACE
from pydps._mlir.layouts import Layout
from pydps._mlir.ops import argument_number, is_buffer


@dataclass
class ResultPlan:
    """Where one function's results go, by number."""

    count: int
    donated: Mapping[int, int]
    # With one size for each `?`.
    out_params: dict[int, list[Expr]] = field(default_factory=dict)
    # Each is that argument, whole, on every path.
    dropped: dict[int, int] = field(default_factory=dict)
    returned: dict[int, Reason] = field(default_factory=dict)
    # The out-params that get a copy of what was a reference.
    copied_references: list[int] = field(default_factory=list)
    # Those among them that may be a buffer of which nobody knows who frees it.
    of_unknown_origin: list[int] = field(default_factory=list)

    @property
    def kept(self) -> list[int]:
        moved = {*self.out_params, *self.dropped, *self.donated}
        return [number for number in range(self.count) if number not in moved]

    @property
    def changes_signature(self) -> bool:
        return len(self.kept) < self.count

    @property
    def copies_unknown_buffers(self) -> bool:
        return any(number in self.out_params for number in self.of_unknown_origin)

    def returned_by_new_number(self) -> dict[int, Reason]:
        return {self.kept.index(number): reason for number, reason in self.returned.items()}


def decide_results(models: Mapping[Function, Model]) -> dict[Function, ResultPlan]:
    has_stored_buffers = any(model.stores_buffers for model in models.values())
    plans = {function: _by_callee(model, has_stored_buffers) for function, model in models.items()}
    sites: dict[Function, list[tuple[Model, CallSite]]] = {function: [] for function in models}
    for model in models.values():
        for site in model.calls:
            sites[site.callee].append((model, site))
    is_settled = False
    while not is_settled:
        # Callers come first, so only recursion can bring news to a function that is done.
        changed = [f for f in models if _respect_callers(models[f], sites[f], plans)]
        is_settled = not any(function.is_recursive for function in changed)
    return plans


def _respect_callers(
    callee: Model, sites: list[tuple[Model, CallSite]], plans: Mapping[Function, ResultPlan]
) -> bool:
    """Keep returning each result that a caller could tell from a copy. True if there is any."""
    function, summary = callee.function, callee.summary
    plan, results = plans[function], callee.signature.results
    noticed = {
        number
        for number in plan.out_params
        if WAS_TENSOR not in results[number].tags
        for model, site in sites
        if (_sees_layout if summary.is_fresh(number) else _sees_reference)(
            model, plans[model.function], site, number
        )
    }
    staying = noticed | set(plan.returned)
    # Once the results that share its buffer are copies, a result is the only name for it.
    for number in sorted(noticed):
        result = summary.results[number]
        shares = any(result.fresh & summary.results[other].fresh for other in staying - {number})
        if shares or result.shared or result.is_captured or result.is_window:
            del plan.out_params[number]
            plan.returned[number] = Reason.RETURNED
    plan.copied_references = [n for n in plan.copied_references if n in plan.out_params]
    return not noticed.isdisjoint(plan.returned)


def _by_callee(model: Model, has_stored_buffers: bool) -> ResultPlan:
    function, signature = model.function, model.signature
    plan = ResultPlan(len(signature.results), function.arguments_by_result(DONATED))
    # What an earlier run left returned stays so, whatever its rewrites have made provable.
    is_fixed = function.has_fixed_signature or signature.is_converted
    for number, declared in enumerate(signature.results):
        type_, result = declared.type, model.summary.results[number]
        if not is_buffer(type_) or number in plan.donated:
            continue
        is_tensor = WAS_TENSOR in declared.tags
        layout, argument = Layout.of(type_), result.whole_argument
        sizes = dynamic_sizes(model, result, layout) if layout else None
        if is_fixed:
            plan.returned[number] = Reason.FIXED_SIGNATURE
        elif argument is not None and argument not in plan.donated.values():
            plan.dropped[number] = argument
        elif layout is None or any(stride and stride < 0 for stride in layout.strides):
            plan.returned[number] = Reason.UNSUPPORTED_TYPE
        elif not is_tensor and (
            result.may_be_absent or _must_outlive_call(model, result, has_stored_buffers)
        ):
            plan.returned[number] = Reason.RETURNED
        elif sizes is None:
            plan.returned[number] = Reason.DATA_DEPENDENT_SIZE
        else:
            plan.out_params[number] = sizes
            if not is_tensor and _is_reference(model, number):
                plan.copied_references.append(number)
                plan.of_unknown_origin += [number] if Kind.UNKNOWN in result.shared else []
    return plan


def _must_outlive_call(model: Model, result: Returned, has_stored_buffers: bool) -> bool:
    """Whether the buffer may be found in memory later, or a task may not be done with it."""
    is_known_elsewhere = result.is_captured or Kind.UNKNOWN in result.shared
    has_tasks = any(name.startswith(CONCURRENT_OPS) for name in model.tasks)
    is_in_use = has_tasks and (is_known_elsewhere or bool(result.shared))
    return is_in_use or (has_stored_buffers and is_known_elsewhere)


def dynamic_sizes(model: Model, result: Returned, layout: Layout) -> list[Expr] | None:
    numbers = result.numbers or [None] * len(layout.shape)
    sizes = [size for size, known in zip(numbers, layout.shape, strict=True) if known is None]
    found = [size for size in sizes if size is not None and model.is_known_on_entry(size)]
    # A caller makes the workspace last, and a size function does not get it.
    is_early = all(argument_number(v) < model.signature.next_out_param for v in leaves_of(*found))
    return found if is_early and len(found) == len(sizes) else None


def _is_reference(model: Model, number: int) -> bool:
    summary = model.summary
    result = summary.results[number]
    if any(isinstance(key, int) or model.shared[key].is_writable for key in result.shared):
        return True
    others = (other for n, other in enumerate(summary.results) if n != number)
    return result.is_captured or any(result.fresh & other.fresh for other in others)


def _sees_layout(model: Model, own: ResultPlan, site: CallSite, number: int) -> bool:
    """Whether the caller could tell a fresh result that is a window from a dense copy of it."""
    result = site.summary.results[number]
    family = model.views[site.node.op.results[number]].storage.family()
    accesses = [access for storage in family for access in storage.accesses]
    return result.is_window and (
        any(storage.needs_identity for storage in family)
        or _loses_alignment(model, family)
        or (result.may_repeat and any(access.effect & WRITE for access in accesses))
        or any(_is_still_returned(own, access) for access in accesses)
    )


def _loses_alignment(model: Model, family: list[Storage]) -> bool:
    """Whether an op relies on the alignment of a window, which a copy of it may not have."""
    layout = family[-1].view.layout
    return not (layout and layout.is_dense and layout.offset == 0) and any(
        model.relies_on_alignment(storage) and not storage.capture for storage in family
    )


def _is_still_returned(own: ResultPlan, access: Access) -> bool:
    return bool(access.effect & HAND_OVER and access.operand and access.operand[1] in own.returned)


def _sees_reference(model: Model, own: ResultPlan, site: CallSite, number: int) -> bool:
    """Whether the caller might behave differently if it got a copy of the result."""
    alias = model.views[site.node.op.results[number]].storage
    family = alias.family()
    accesses = [access for storage in family for access in storage.accesses]
    roots = alias.roots()
    is_callees_alone = all(root.view.place is site.node for root in roots)
    if any(storage.capture or storage.needs_identity for storage in family):
        return True
    # A copy in another memory space could not be freed.
    if _loses_alignment(model, family) or (
        alias.view.value.type.memory_space and not is_callees_alone
    ):
        return True
    if any(join.views[0].storage in family for join in model.joins):
        return True
    for access in accesses:
        frees_what_may_be_shared = access.effect & FREE and not is_callees_alone
        if access.effect & WRITE or frees_what_may_be_shared or _is_still_returned(own, access):
            return True
    temporaries = (root for root in roots if root.is_local or model.is_tagged(root, WORKSPACE))
    if any(root.capture for root in temporaries) and _outlives(model, site.node):
        return True
    readers = [access.node for access in accesses if access.effect & READ]
    return _changes_before(model, alias, site.node, readers)


def _outlives(model: Model, call: Node) -> bool:
    """Whether code that kept an address may run after `call`, when the buffer would be freed."""
    vague = [model.shared[kind] for kind in (Kind.WORLD, Kind.UNKNOWN) if kind in model.shared]
    start = model.entry
    later = (may_follow(access.node, call, start) for s in vague for access in s.accesses)
    return model.function.is_called or any(later)


def _changes_before(model: Model, alias: Storage, call: Node, readers: list[Node]) -> bool:
    overlapping = Overlaps(model, args_may_alias=True).overlapping(alias)
    writers = dict.fromkeys(
        access.node
        for other, _ in overlapping
        for access in other.accesses
        if access.effect & WRITE
    )
    # The copy would also read what other iterations are writing.
    loops = [scope for scope in enclosing_scopes(call) if scope.construct.is_parallel]
    if any(loop.contains(writer) for loop in _sharing(loops, alias) for writer in writers):
        return True
    return any(
        may_follow(writer, call, call) and (reader is writer or may_follow(reader, writer, call))
        for writer in writers
        if writer is not call
        for reader in readers
    )


def _sharing(loops: list[Scope], alias: Storage) -> list[Scope]:
    """The parallel loops all of whose iterations see the same bytes behind `alias`."""
    places = [root.view.place for root in alias.roots() if root.is_writable]
    return [loop for loop in loops if not all(map(loop.contains, places))]
