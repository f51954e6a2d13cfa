"""How far below a buffer that a loop uses up may one start that the same loop fills?

If both go by rising addresses, the new one can take the bytes of the old one's finished rows.
"""

from pydps._analysis.model.enumeration import values_of
from pydps._analysis.model.function_model import Model
from pydps._analysis.model.order import Node, lifted
from pydps._analysis.model.storage import Storage, between
from pydps._analysis.model.subsets import flat_span
from pydps._analysis.model.symbolic import Atom
from pydps._analysis.ops.effects import READ, WRITE

# An iteration, and the position of an op directly in the loop's body.
_Time = tuple[int, float]


def least_lead(model: Model, loop: Node, old: Storage, new: Storage) -> int | None:
    """The bytes by which `new` must start below `old`. It may be negative.

    Nothing may use `old` after the loop, or `new` before it.
    """
    construct = loop.construct
    if construct is None or not runs_in_order(loop) or len(construct.inductions) != 1:
        return None
    variable = construct.inductions[0].variable
    olds, news = (_touched(model, loop, variable, storage) for storage in (old, new))
    if not olds or not news:
        return None
    # Within one op of the body nothing is known of the order, so the new buffer counts first.
    events = sorted(
        [(time, 0, high) for time, _, high in news] + [(t, 1, low) for t, low, _ in olds]
    )
    reached, leads = None, []
    for _, is_old, byte in events:
        if not is_old:
            reached = byte if reached is None else max(reached, byte)
        elif reached is not None:
            leads.append(reached - byte)
    return max(leads, default=0)


def runs_in_order(loop: Node) -> bool:
    return loop.op.name in ("affine.for", "scf.for")


def _touched(
    model: Model, loop: Node, variable: Atom, storage: Storage
) -> list[tuple[_Time, int, int]] | None:
    """For each access in each iteration: its time, its first byte and the one after its last."""
    width = model.function.data_layout.size(storage.view.value.type.element_type)
    found = []
    for access in between(storage.accesses, loop.position, loop.end):
        if not access.effect & (READ | WRITE):
            continue
        span = flat_span(access.subset[0]) if access.subset and access.node is not loop else None
        rows = span and values_of([variable.expr, span.start, span.last])
        if not (width and rows):
            return None
        position = lifted(access.node, loop.scope.depth + 1).position
        found += [((at, position), low * width, (last + 1) * width) for at, low, last in rows]
    return found
