"""Which temporaries fit in a workspace, and where in it."""

from typing import NamedTuple

from pydps._analysis.model.function_model import Model
from pydps._analysis.model.order import enclosing_scopes
from pydps._analysis.model.reasons import Reason, Refusal
from pydps._analysis.model.storage import Storage
from pydps._analysis.model.symbolic import (
    Expr,
    Linear,
    Symbols,
    at_most,
    estimate,
    leaves_of,
    may_trap,
    upper_bound,
)
from pydps._analysis.queries.guards import runs_whenever
from pydps._analysis.queries.lifetimes import NOMINAL_SIZE, lifetime_of
from pydps._convention import WORKSPACE_ALIGNMENT
from pydps._packing import Item, directly_below, pack


class WorkspacePlan(NamedTuple):
    """Where each temporary of one function lies in its workspace."""

    temporaries: list[Storage]
    # Their lives, and their sizes and offsets when each dynamic size is the nominal one.
    items: list[Item]
    nominal_offsets: list[int]
    offsets: list[Expr]
    size: Expr
    alignment: int

    @property
    def nominal_size(self) -> int:
        return max(
            at + item.size for at, item in zip(self.nominal_offsets, self.items, strict=True)
        )


def workspace_refusal(model: Model, storage: Storage) -> Refusal | None:
    """Why the temporary cannot go into a workspace, if it cannot."""
    view, function = storage.view, model.function
    if storage.why_fixed:
        return storage.why_fixed
    if storage.hand_overs:
        node = storage.hand_overs[0].node
        return Refusal(Reason.RETURNED if node.op.name == "func.return" else Reason.CARRIED, node)
    if view.value.type.memory_space is not None:
        return Refusal(Reason.MEMORY_SPACE)
    width = function.data_layout.size(view.value.type.element_type)
    if width is None or not (view.layout and view.layout.plain):
        return Refusal(Reason.UNSUPPORTED_TYPE)
    for scope in enclosing_scopes(view.place):
        if scope.construct.is_parallel:
            return Refusal(Reason.PARALLEL, scope.construct.node)
    size = _bytes_needed(model, storage)
    if size is None:
        return Refusal(Reason.DATA_DEPENDENT_SIZE, model.latest_definition(*view.shape))
    if function.is_recursive:
        return Refusal(Reason.RECURSION)
    if function.has_fixed_signature or model.signature.workspace is not None:
        return Refusal(Reason.FIXED_SIGNATURE)
    if function.is_public and not function.sizes_follow_from_inputs(leaves_of(size)):
        return Refusal(Reason.DATA_DEPENDENT_SIZE)
    return None


def _bytes_needed(model: Model, storage: Storage) -> Expr | None:
    """An upper bound of the temporary's bytes in terms of the arguments, if there is one."""
    view, entry = storage.view, model.entry

    def is_usable(size: Expr) -> bool:
        is_safe = not may_trap(size) or runs_whenever(model, view.place, entry)
        return isinstance(size, int) or (is_safe and model.is_known_on_entry(size))

    bounds = [bound for size in view.shape if (bound := upper_bound(size, is_usable)) is not None]
    if len(bounds) < len(view.shape):
        return None
    # On a path that does not allocate it, a size may be negative.
    sizes = [model.symbols.binary("maxsi", bound, 0) for bound in bounds]
    width = model.function.data_layout.size(view.value.type.element_type)
    return model.symbols.product([width or 0, *sizes])


def plannable(model: Model) -> list[Storage]:
    return [storage for storage in model.temporaries() if not workspace_refusal(model, storage)]


def plan_workspace(model: Model, temporaries: list[Storage]) -> WorkspacePlan:
    needs = [storage.alignment for storage in temporaries if model.relies_on_alignment(storage)]
    alignment = max([WORKSPACE_ALIGNMENT, *needs])
    items, sizes = [], []
    for storage in temporaries:
        lifetime = lifetime_of(storage, storage.birth or storage.view.place)
        sizes.append(_bytes_needed(model, storage) or 0)
        nominal_size = max(estimate(sizes[-1], NOMINAL_SIZE), 0)
        items.append(Item(int(lifetime.start), int(lifetime.end) + 1, nominal_size))
    nominal = pack(items, alignment)
    if all(isinstance(size, int) for size in sizes):
        total = max(offset + item.size for offset, item in zip(nominal, items, strict=True))
        return WorkspacePlan(temporaries, items, nominal, list(nominal), total, alignment)
    padded = [_padded(model.symbols, size, alignment) for size in sizes]
    offsets, height = _stacked(model.symbols, items, nominal, padded)
    return WorkspacePlan(temporaries, items, nominal, offsets, height, alignment)


def _padded(symbols: Symbols, size: Expr, alignment: int) -> Expr:
    if isinstance(size, int):
        return -(-size // alignment) * alignment
    is_aligned = isinstance(size, Linear) and not any(
        number % alignment for number in (size.constant, *(scale for _, scale in size.terms))
    )
    return size if is_aligned else symbols.binary("ceildivsi", size, alignment) * alignment


def _stacked(
    symbols: Symbols, items: list[Item], nominal: list[int], sizes: list[Expr]
) -> tuple[list[Expr], Expr]:
    """Offsets and a total for dynamic sizes: each item starts where those below it end."""
    order = sorted(range(len(items)), key=lambda number: (nominal[number], number))
    rank = {number: position for position, number in enumerate(order)}
    below = directly_below(items, order)
    offsets: list[Expr] = [0] * len(items)
    # For each item, as a bit set, all that are below it directly or through others.
    beneath = [0] * len(items)

    def top_of(numbers: list[int]) -> tuple[Expr, int]:
        tops: list[Expr] = []
        covered = 0
        for number in sorted(numbers, key=rank.__getitem__, reverse=True):
            if not covered >> number & 1:
                covered |= beneath[number] | 1 << number
                top = offsets[number] + sizes[number]
                if not any(at_most(top, known) for known in tops):
                    tops = [known for known in tops if not at_most(known, top)] + [top]
        highest: Expr = tops[0] if tops else 0
        for top in tops[1:]:
            highest = symbols.binary("maxsi", highest, top)
        return highest, covered

    for number in order:
        offsets[number], beneath[number] = top_of(below[number])
    return offsets, top_of(order)[0]
