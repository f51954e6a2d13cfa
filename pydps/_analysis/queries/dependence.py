"""May this op move there? For ops that touch memory, and for those that make a buffer."""

from collections.abc import Container, Iterable, Iterator, Sequence

from pydps._analysis.model.function_model import Model
from pydps._analysis.model.order import Node, dominates, enclosing_scopes, meet
from pydps._analysis.model.storage import Access, Input, Kind, Storage, View, between
from pydps._analysis.model.subsets import are_disjoint
from pydps._analysis.model.summaries import Overlap
from pydps._analysis.model.symbolic import leaves_of, may_trap, sole_atom
from pydps._analysis.ops.effects import FREE, READ, WRITE
from pydps._analysis.queries.guards import is_in_bounds, runs_whenever
from pydps._analysis.queries.overlap import Overlaps


def chance_of_dependence(
    overlaps: Overlaps,
    accesses: Sequence[Access],
    scalars: Sequence[Input],
    place: Node,
    ignored: Container[Node] = (),
) -> Overlap:
    """`NEVER` if the op with these accesses and scalar operands may move to just before `place`.

    That is up or down in its own scope. It may not if
      1. it would pass an op that touches the same elements, and one of the two writes or frees,
      2. an operand would not exist yet, or
      3. it would pass an assert that may be what makes it valid.
    `place` itself counts as passed, and the `ignored` ops do not.
    """
    model, node = overlaps.model, accesses[0].node
    start, end = sorted((node.position, place.position))
    if node.scope is not place.scope:
        return Overlap.MAYBE
    if place.position < node.position and (
        operand_obstacle(model, scalars, node, place)
        or any(hoisting_obstacle(model, access.view, place) for access in accesses)
        or (model.stop_between(start, end) and not _cannot_fail(accesses))
    ):
        return Overlap.MAYBE
    chance = Overlap.NEVER
    for access in accesses:
        storage = access.storage
        clashing = READ | WRITE | FREE if access.effect & WRITE else WRITE | FREE
        if storage.kind is Kind.ALIAS or any(
            passed.effect & clashing
            and not (passed.node is node or passed.node in ignored)
            and (model.repeats(storage) or not are_disjoint(passed.subset, access.subset))
            for passed in between(storage.accesses, start, end)
        ):
            return Overlap.MAYBE
        chance = max(chance, overlaps.touched(storage, clashing, start, end))
    return chance


def _cannot_fail(accesses: Sequence[Access]) -> bool:
    """Whether the op is right even where an assertion before it would not have held."""
    has_one_shape = len({access.view.shape for access in accesses}) == 1
    return has_one_shape and all(is_in_bounds(access.subset) for access in accesses)


def hoisting_obstacle(model: Model, view: View, place: Node) -> Node | None:
    """What keeps `view` from being defined before `place`, if anything does."""
    for step, target in views_to_hoist(view, place):
        if step.inputs is None:
            return step.place
        if step.parent is None and _is_tied(model, step, target):
            return step.place
        if blocker := operand_obstacle(model, step.inputs, step.place, target):
            return blocker
    return None


def _is_tied(model: Model, allocation: View, target: Node) -> bool:
    """Whether the allocation must not run at `target`."""
    storage, place = allocation.storage, allocation.place
    is_guarded = storage.is_temporary and not runs_whenever(model, place, target)
    # What guards it may be a check that it fits on the stack, or that its size makes sense.
    if is_guarded and (storage.kind is Kind.STACK or not _has_real_sizes(allocation)):
        return True
    # In a loop of blocks, the stack would grow with each round.
    if storage.kind is Kind.STACK and target.scope.repeats and not place.scope.repeats:
        return True
    return target.scope is not place.scope and _is_freed_with_its_scope(storage)


def operand_obstacle(
    model: Model, inputs: Iterable[Input], source: Node, target: Node
) -> Node | None:
    """What keeps these operands of the op at `source` from being computed at `target`."""
    for scalar in inputs:
        if scalar.definition and dominates(scalar.definition, target, strictly=True):
            continue
        if may_trap(scalar.expr) and not runs_whenever(model, source, target):
            return scalar.definition or source
        definitions = map(model.definition_of, leaves_of(scalar.expr))
        late = [node for node in definitions if not dominates(node, target, strictly=True)]
        if late:
            return max(late, key=lambda node: node.position)
    return None


def views_to_hoist(view: View | None, place: Node) -> Iterator[tuple[View, Node]]:
    """The views that must move for `view` to be defined before `place`, and where to."""
    while view is not None and not view.is_defined_before(place):
        place = meet(view.place, place)
        yield view, place
        view = view.parent


def _has_real_sizes(allocation: View) -> bool:
    """Whether each size is a constant, or that of a buffer which exists."""
    return all(
        size >= 0 if isinstance(size, int) else (atom := sole_atom(size)) and atom.axis is not None
        for size in allocation.shape
    )


def _is_freed_with_its_scope(storage: Storage) -> bool:
    """Whether someone else frees the allocation, once for each run of the scope that it is in."""
    if storage.kind is Kind.STACK:
        holders = (scope.construct.node for scope in enclosing_scopes(storage.view.place))
        return any(node and node.op.name == "memref.alloca_scope" for node in holders)
    return storage.is_local and (
        bool(storage.why_fixed)
        or any(end.node.op.name != "func.return" for end in storage.hand_overs)
    )
