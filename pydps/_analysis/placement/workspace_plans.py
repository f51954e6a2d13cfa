"""Which temporaries fit in a workspace, and where in it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import prod
from typing import NamedTuple

from mlir import ir

from pydps._analysis.model.enumeration import greatest
from pydps._analysis.model.function_model import Model
from pydps._analysis.model.order import Construct, Node, enclosing_scopes
from pydps._analysis.model.reasons import Reason, Refusal
from pydps._analysis.model.storage import Kind, Storage, View
from pydps._analysis.model.symbolic import (
    Expr,
    Linear,
    Symbols,
    at_most,
    estimate,
    leaves_of,
    may_trap,
)
from pydps._analysis.model.upper_bounds import upper_bound
from pydps._analysis.placement.close_plans import close_problem, least_alignment, lenders
from pydps._analysis.queries.guards import runs_whenever
from pydps._analysis.queries.lifetimes import NOMINAL_SIZE, lifetime_of
from pydps._close_packing import pack_closely
from pydps._convention import WORKSPACE_ALIGNMENT
from pydps._mlir.layouts import memory_space_of
from pydps._options import Options
from pydps._packing import Item, directly_below, lower_bound, pack

# A workspace with a part for more iterations than this would exceed every address space.
_MAX_ITERATIONS = 1 << 40


class Packing(NamedTuple):
    """Where temporaries lie in a run of bytes. In a parallel loop that depends on the iteration."""

    offsets: dict[Storage, Expr]
    size: Expr
    # The same in the first iteration, when each dynamic size is the nominal one.
    nominal_offsets: dict[Storage, int]
    nominal_size: int
    # The most bytes that are live at once.
    lower_bound: int
    # The temporaries whose offset is one in a donated argument, with that argument.
    lent: Mapping[Storage, Storage] = {}


class WorkspacePlan(NamedTuple):
    """One workspace of one function."""

    temporaries: list[Storage]
    packing: Packing
    alignment: int
    space: ir.Attribute | None


def workspace_refusal(model: Model, storage: Storage, options: Options) -> Refusal | None:
    """Why the temporary cannot go into a workspace, if it cannot."""
    view, function = storage.view, model.function
    if storage.why_fixed:
        return storage.why_fixed
    if storage.hand_overs:
        node = storage.hand_overs[0].node
        return Refusal(Reason.RETURNED if node.op.name == "func.return" else Reason.CARRIED, node)
    if view.value.type.memory_space is not None and not options.workspace_spaces:
        return Refusal(Reason.MEMORY_SPACE)
    width = function.data_layout.size(view.value.type.element_type)
    if width is None or not (view.layout and view.layout.plain):
        return Refusal(Reason.UNSUPPORTED_TYPE)
    counts = []
    for loop in _parallel_loops(view):
        # Each thread has a stack anyway, and there are fewer threads than iterations.
        if storage.kind is Kind.STACK or (trips := _trip_counts(model, loop)) is None:
            return Refusal(Reason.PARALLEL, loop.node)
        counts += trips
    size = _bytes_needed(model, view)
    if size is None:
        return Refusal(Reason.DATA_DEPENDENT_SIZE, model.latest_definition(*view.shape))
    if function.is_recursive:
        return Refusal(Reason.RECURSION)
    if function.has_fixed_signature or model.signature.workspace is not None:
        return Refusal(Reason.FIXED_SIGNATURE)
    if function.is_public and not function.sizes_follow_from_inputs(leaves_of(size, *counts)):
        return Refusal(Reason.DATA_DEPENDENT_SIZE)
    return None


def fits_a_workspace(model: Model, view: View) -> bool:
    """Whether the arguments would bound the bytes of an allocation in the place of `view`."""
    has_counts = all(_trip_counts(model, loop) is not None for loop in _parallel_loops(view))
    return has_counts and _bytes_needed(model, view) is not None


def _parallel_loops(view: View) -> list[Construct]:
    """Those around its definition, outermost first."""
    constructs = (scope.construct for scope in reversed(enclosing_scopes(view.place)))
    return [construct for construct in constructs if construct.is_parallel]


def _bound_on_entry(model: Model, number: Expr, place: Node) -> Expr | None:
    """An upper bound, in terms of the arguments, of a size that is computed for `place`."""

    def is_usable(bound: Expr) -> bool:
        is_safe = not may_trap(bound) or runs_whenever(model, place, model.entry)
        return isinstance(bound, int) or (is_safe and model.is_known_on_entry(bound))

    bound: Expr | None = greatest(number)
    bound = upper_bound(number, is_usable) if bound is None else bound
    # On a path that does not get there, it may be negative.
    return None if bound is None else model.symbols.binary("maxsi", bound, 0)


def _bytes_needed(model: Model, view: View) -> Expr | None:
    bounds = (_bound_on_entry(model, size, view.place) for size in view.shape)
    sizes = [bound for bound in bounds if bound is not None]
    width = model.function.data_layout.size(view.value.type.element_type)
    return model.symbols.product([width or 0, *sizes]) if len(sizes) == len(view.shape) else None


def _trip_counts(model: Model, loop: Construct) -> list[Expr] | None:
    """For each variable of a parallel loop, a bound of how many values it takes."""
    assert loop.node is not None
    counts = []
    for _, start, stop, step in loop.inductions:
        length = (
            None
            if start is None or stop is None
            else _bound_on_entry(model, stop - start, loop.node)
        )
        if length is None:
            return None
        is_known = model.is_known_on_entry(step) and not may_trap(step)
        least_step = model.symbols.binary("maxsi", step, 1) if is_known else 1
        counts.append(
            length if least_step == 1 else model.symbols.binary("ceildivsi", length, least_step)
        )
    is_sane = prod(estimate(count, NOMINAL_SIZE) for count in counts) < _MAX_ITERATIONS
    return counts if counts and is_sane else None


def _iteration_number(symbols: Symbols, loop: Construct, counts: list[Expr]) -> Expr:
    number: Expr = 0
    for (variable, start, _, step), count in zip(loop.inductions, counts, strict=True):
        assert start is not None
        done = variable.expr - start
        number = symbols.product([number, count]) + (
            done if step == 1 else symbols.binary("floordivsi", done, step)
        )
    return number


def plannable(model: Model, options: Options) -> list[Storage]:
    return [each for each in model.temporaries() if not workspace_refusal(model, each, options)]


def plan_workspaces(model: Model, options: Options) -> list[WorkspacePlan]:
    """One for each memory space that has temporaries. That of the default space comes last."""
    by_space: dict[str | None, list[Storage]] = defaultdict(list)
    for storage in plannable(model, options):
        by_space[memory_space_of(storage.view.value.type)].append(storage)
    plans = []
    for space in sorted(by_space, key=lambda space: (space is None, len(space or ""), space)):
        temporaries = by_space[space]
        needs = [each.alignment for each in temporaries if model.relies_on_alignment(each)]
        alignment = max([WORKSPACE_ALIGNMENT, *needs])
        packing = _pack(model, temporaries, alignment, options, depth=0)
        plans.append(
            WorkspacePlan(
                temporaries, packing, alignment, temporaries[0].view.value.type.memory_space
            )
        )
    return plans


def _pack(
    model: Model, temporaries: list[Storage], alignment: int, options: Options, depth: int
) -> Packing:
    """Pack what lies in `depth` parallel loops. Each loop inside those counts as one buffer."""
    groups: dict[Construct | Storage, list[Storage]] = defaultdict(list)
    for storage in temporaries:
        loops = _parallel_loops(storage.view)[depth:]
        groups[loops[0] if loops else storage].append(storage)
    parts, items = [], []
    for holder, members in groups.items():
        if isinstance(holder, Storage):
            parts.append(_alone(model, holder))
            start, end, *_ = lifetime_of(holder, holder.birth or holder.view.place)
        else:
            assert holder.node is not None
            # There may be many small parts, so they get no more alignment than they need.
            tight = max(least_alignment(model, storage) for storage in members)
            one = _pack(model, members, tight, options, depth + 1)
            parts.append(_for_each_iteration(model, holder, one, tight))
            start, end = holder.node.position, holder.node.end
        items.append(Item(int(start), int(end) + 1, parts[-1].nominal_size))
    nominal = pack(items, alignment)
    top = max(at + item.size for at, item in zip(nominal, items, strict=True))
    bound, lent = lower_bound(items), dict[Storage, Storage]()
    is_static = all(isinstance(part.size, int) for part in parts)
    lending = lenders(model, options) if not depth else []
    problem = is_static and close_problem(model, list(groups), items, lending, options, alignment)
    if problem and problem.lower_bound + alignment < top + bool(lending) * alignment:
        places = pack_closely(problem)
        height = max(
            at + items[n].size if region is None else 0 for n, (region, at) in places.items()
        )
        if height < top:
            nominal, top = [places[n].offset for n in range(len(items))], height
            bound = min(problem.lower_bound, top)
            regions = zip(
                groups.values(), (places[n].region for n in range(len(items))), strict=True
            )
            lent = {each[0]: lending[r - len(items)] for each, r in regions if r is not None}
    starts: Sequence[Expr] = nominal
    size: Expr = top
    if not is_static:
        padded = [_padded(model.symbols, part.size, alignment) for part in parts]
        starts, size = _stacked(model.symbols, items, nominal, padded)
    offsets = {s: at + n for at, p in zip(starts, parts, strict=True) for s, n in p.offsets.items()}
    firsts = {
        s: at + n
        for at, p in zip(nominal, parts, strict=True)
        for s, n in p.nominal_offsets.items()
    }
    return Packing(offsets, size, firsts, top, bound, lent)


def _alone(model: Model, storage: Storage) -> Packing:
    size = _bytes_needed(model, storage.view) or 0
    nominal_size = max(estimate(size, NOMINAL_SIZE), 0)
    return Packing({storage: 0}, size, {storage: 0}, nominal_size, nominal_size)


def _for_each_iteration(model: Model, loop: Construct, one: Packing, alignment: int) -> Packing:
    symbols, counts = model.symbols, _trip_counts(model, loop) or []
    stride = _padded(symbols, one.size, alignment)
    start = symbols.product([_iteration_number(symbols, loop, counts), stride])
    size = symbols.product([stride, *counts])
    nominal_size = max(estimate(size, NOMINAL_SIZE), 0)
    offsets = {storage: start + offset for storage, offset in one.offsets.items()}
    return Packing(offsets, size, one.nominal_offsets, nominal_size, nominal_size)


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
