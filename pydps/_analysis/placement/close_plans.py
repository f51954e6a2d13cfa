"""Saves workspace in two more ways: donated arguments, and buffers that a loop passes through."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from mlir import ir

from pydps._analysis.model.function_model import Model
from pydps._analysis.model.order import Node
from pydps._analysis.model.storage import Kind, Storage
from pydps._analysis.placement.view_paths import retyping
from pydps._analysis.queries.leads import least_lead, runs_in_order
from pydps._analysis.queries.lifetimes import estimated_bytes, lifetime_of
from pydps._close_packing import Problem
from pydps._convention import LENT
from pydps._mlir.layouts import Layout
from pydps._options import Options
from pydps._packing import Item

# So many of the largest buffers that end with a loop are tried with those that begin with it.
_MOST_PAIRED = 3


def lenders(model: Model, options: Options) -> list[Storage]:
    """The arguments whose bytes are free after their last use."""
    arguments = [] if options.args_may_alias or model.function.is_called else model.storages
    return [
        storage
        for storage in arguments
        if storage.kind is Kind.ARGUMENT
        and model.is_tagged(storage, LENT)
        and isinstance(storage.key, int)
        and not (storage.capture or storage.frees or storage.hand_overs or storage.is_live_on_exit)
        and _is_plain_and_static(storage)
        and storage.view.value.type.memory_space is None
    ]


def close_problem(
    model: Model,
    holders: Sequence[object],
    items: Sequence[Item],
    lending: Sequence[Storage],
    options: Options,
    alignment: int,
) -> Problem | None:
    """The packing problem with the lenders as further items, unless it is the plain one."""
    storages = {n: each for n, each in enumerate(holders) if isinstance(each, Storage)}
    lent, all_items = {}, list(items)
    for lender in lending:
        taken = {
            n: each for n, each in storages.items() if _can_lie_in(model, each, lender, options)
        }
        lent[len(all_items)] = {n: least_alignment(model, each) for n, each in taken.items()}
        end = lifetime_of(lender, model.entry).end
        all_items.append(
            Item(int(model.entry.position) - 1, int(end) + 1, estimated_bytes(lender.view))
        )
    leads = dict(_leads(model, storages | dict(zip(lent, lending, strict=True))))
    return Problem(all_items, lent, leads, alignment) if leads or any(lent.values()) else None


def least_alignment(model: Model, storage: Storage) -> int:
    needed = model.function.data_layout.needed_alignment(storage.view.value.type.element_type)
    return max(needed, storage.alignment if storage.needs_alignment else 1)


def holds_bytes(storage: Storage) -> bool:
    """Whether `memref.view` takes it. No op gives any other buffer another element type."""
    return bool(storage.view.value.type.element_type == ir.IntegerType.get_signless(8))


def at_an_offset(storage: Storage, offset: int) -> Layout:
    assert storage.view.layout is not None
    return storage.view.layout._replace(offset=offset, plain=not offset)


def _can_lie_in(model: Model, temporary: Storage, lender: Storage, options: Options) -> bool:
    own, other = (each.view.value.type for each in (temporary, lender))
    if own.memory_space is not None or temporary.kind is Kind.ARGUMENT:
        return False
    return holds_bytes(lender) or (
        own.element_type == other.element_type
        and _is_plain_and_static(temporary)
        and not (options.identity_layouts or temporary.needs_identity or temporary.aliases)
        and not model.relies_on_alignment(temporary)
        and retyping(temporary.view, at_an_offset(temporary, 1)).blocker is None
    )


def _is_plain_and_static(storage: Storage) -> bool:
    layout = storage.view.layout
    return bool(layout and layout.plain and None not in layout.shape and 0 not in layout.shape)


def _leads(model: Model, storages: Mapping[int, Storage]) -> Iterator[tuple[tuple[int, int], int]]:
    if not model.loops:
        return
    ending, beginning = (defaultdict[Node, list[int]](list) for _ in range(2))
    by_size = sorted(storages, key=lambda number: -estimated_bytes(storages[number].view))
    for number in (n for n in by_size if _is_plain_and_static(storages[n])):
        storage = storages[number]
        birth = (
            model.entry if storage.kind is Kind.ARGUMENT else storage.birth or storage.view.place
        )
        lifetime = lifetime_of(storage, birth)
        if len(birth.scope.construct.scopes) == 1 and lifetime.last_uses not in ([], [birth]):
            ending[lifetime.last_uses[0]].append(number)
        if len(birth.scope.construct.scopes) == 1 and storage.is_temporary:
            beginning[birth].append(number)
    for loop in (node for node in ending if node in beginning and runs_in_order(node)):
        for old, new in product(ending[loop][:_MOST_PAIRED], beginning[loop][:_MOST_PAIRED]):
            if (lead := least_lead(model, loop, storages[old], storages[new])) is not None:
                yield (old, new), lead
