"""Spells a schedule as the steps of a transform script, and renders that."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from math import prod
from typing import NamedTuple

from mlir import ir

from pydps._mlir.dropped_axes import AxisDrop
from pydps._mlir.ops import DYNAMIC
from pydps._mlir.pdll import compile_each
from pydps._mlir.regroupings import Regrouping
from pydps._mlir.templates import render
from pydps._passes.schedule.read_graphs import Numbering
from pydps._passes.schedule.slice_patterns import SlicePattern, patterns_for
from pydps._scheduling.graph import Node
from pydps._scheduling.groups import Member
from pydps._scheduling.kinds import Pad, Structured
from pydps._scheduling.schedules import Schedule, Stage
from pydps._version import __version__


class Fusion(NamedTuple):
    """One producer's way into a loop."""

    op: int | None
    name: str
    tidies: bool
    patterns: list[str]
    # The named sequence that fuses it. A view needs none, since slices move up through it.
    sequence: str | None


class Loop(NamedTuple):
    number: int
    comment: str
    op: int | None
    # Whether a later group computes it again.
    is_repeated: bool
    is_early: bool
    sizes: list[int]
    depth: int
    first_loop: int
    # Of that loop; None if it is dynamic.
    extent: int | None
    steps: list[Fusion]
    inner: list[Loop]


@dataclass
class FunctionSteps:
    op: int | None
    is_plain: bool
    hoists_constants: bool = False
    # Each with the number of values that it uses, and the place of its source among them.
    idle_gathers: list[tuple[int | None, tuple[int, int]]] = field(default_factory=list)
    regroupings: list[tuple[int | None, Regrouping]] = field(default_factory=list)
    # Of the slices that get their axes back.
    axis_drops: list[AxisDrop] = field(default_factory=list)
    passes: list[str] = field(default_factory=list)
    narrowing: list[Fusion] = field(default_factory=list)
    # Slices that get a buffer, and concats with the parts that are copied into them.
    copied_slices: list[int | None] = field(default_factory=list)
    copied_parts: list[tuple[int | None, list[int]]] = field(default_factory=list)
    early: list[int] = field(default_factory=list)
    groups: list[Loop] = field(default_factory=list)


class Phase(NamedTuple):
    """A sequence of the script. It finds its ops by their order in the IR that it starts from."""

    name: str
    op_names: list[str]
    op_count: int
    first: int
    tagged: list[int]
    widened_maps: list[tuple[int, ir.Attribute, ir.Attribute]]
    functions: list[FunctionSteps]
    patterns: list[SlicePattern]
    fuses_pads: bool


class PhaseWriter:
    def __init__(self, name: str, numbering: Numbering) -> None:
        self._name, self._numbering = name, numbering
        self._functions: list[FunctionSteps] = []
        self._tagged: dict[int, Node] = {}
        self._patterns: dict[SlicePattern, str] = {}
        self._numbers = count(1)

    def add(self, steps: FunctionSteps) -> None:
        if steps != FunctionSteps(steps.op, steps.is_plain):
            self._functions.append(steps)

    def add_narrowing(self, steps: FunctionSteps, members: Iterable[Member]) -> None:
        steps.narrowing += self._fusions(members)

    def add_copies(self, steps: FunctionSteps, slices: Iterable[Node]) -> None:
        steps.copied_slices += (node.op for node in slices)

    def add_groups(
        self,
        steps: FunctionSteps,
        schedule: Schedule,
        describe: Callable[[Stage], str],
        early: Container[int | None],
    ) -> None:
        steps.groups += self._loops(schedule, describe, early)
        for stage in (stage for stage in schedule.stages if stage.copied_parts):
            parts = [n for n, part in enumerate(stage.node.operands) if part in stage.copied_parts]
            steps.copied_parts.append((stage.node.op, parts))

    def add_early_ops(self, steps: FunctionSteps, ops: Iterable[int]) -> None:
        """Those that have gone into a loop move with that."""
        steps.early += (op for op in ops if op not in self._tagged)

    def phases(self) -> list[Phase]:
        """The phase, unless it has nothing to do."""
        numbering, tagged = self._numbering, sorted(self._tagged)
        widened = [
            (number, *_with_unit_loops(numbering.op(number)))
            for number in tagged
            if isinstance(node := self._tagged[number], Structured) and None in node.result_loops
        ]
        ops = numbering.names, len(numbering.ops), numbering.first, tagged
        has_pads = any(isinstance(node, Pad) for node in self._tagged.values())
        phase = Phase(self._name, *ops, widened, self._functions, list(self._patterns), has_pads)
        return [phase] if self._functions else []

    def _loops(
        self,
        schedule: Schedule,
        describe: Callable[[Stage], str],
        early: Container[int | None] = (),
    ) -> Iterator[Loop]:
        """From the last to the first: a group may repeat the root of an earlier one."""
        numbered = [(next(self._numbers), stage) for stage in schedule.grouped]
        fused: set[Node] = set()
        for number, stage in reversed(numbered):
            assert stage.group is not None
            root, sizes = stage.group.tiling
            first = sizes[0][0]
            self._tag(root)
            yield Loop(
                number,
                f"Group {number}: {describe(stage)}",
                root.op,
                root in fused,
                root.op in early,
                [dict(sizes).get(loop, 0) for loop in range(len(root.extents))],
                len(sizes),
                first,
                None if first in root.dynamic_loops else root.extents[first],
                list(self._fusions(stage.group.members())),
                list(self._loops(stage.inner, describe)) if stage.inner else [],
            )
            fused.update(tile.node for tile in stage.group.tiles)

    def _fusions(self, members: Iterable[Member]) -> Iterator[Fusion]:
        is_first = True
        for member in members:
            node = member.node
            patterns = list(map(self._name_of, patterns_for(member, self._numbering)))
            is_tiled = isinstance(node, Structured | Pad)
            sequence = None
            if is_tiled or node.whole in member.windows:
                sequence = "fuse_pad" if isinstance(node, Pad) else "fuse"
                self._tag(node)
            name = "op" if node.op is None else self._numbering.op(node.op).name.partition(".")[2]
            if sequence or patterns:
                yield Fusion(
                    node.op,
                    name,
                    is_first or bool(patterns) or not _is_sliced_once(member),
                    patterns,
                    sequence,
                )
                is_first = False

    def _tag(self, node: Node) -> None:
        assert node.op is not None
        self._tagged[node.op] = node

    def _name_of(self, pattern: SlicePattern) -> str:
        name = f"{self._name}_{pattern.kind}_{len(self._patterns) + 1}"
        return self._patterns.setdefault(pattern, name)


def _is_sliced_once(member: Member) -> bool:
    """Whether its one user has just made the very slice that it is to replace."""
    node, (window, *others), cut_windows, _ = member
    is_direct = len(node.users) == 1 and isinstance(node.users[0], Structured)
    is_static = not any(span.is_dynamic for span in window)
    is_alone = is_direct and not (others or cut_windows) and node.users[0].operands.count(node) == 1
    return is_alone and is_static and window != node.whole and not node.dynamic


def _with_unit_loops(op: ir.Operation) -> tuple[ir.Attribute, ir.Attribute]:
    """The maps and the loops of a generic, with a new loop for each index 0 in a result."""
    maps = [entry.value for entry in op.attributes["indexing_maps"]]
    inputs, loops = len(maps) - len(op.results), count(maps[0].n_dims)
    added: dict[int, ir.AffineExpr] = {}
    for axis, index in enumerate(maps[inputs].results):
        if isinstance(index, ir.AffineConstantExpr):
            added[axis] = ir.AffineDimExpr.get(next(loops))
    results = [list(each.results) for each in maps]
    results[inputs] = [added.get(axis, index) for axis, index in enumerate(results[inputs])]
    total, parallel = next(loops), ir.Attribute.parse("#linalg.iterator_type<parallel>")
    return (
        ir.ArrayAttr.get([ir.AffineMapAttr.get(ir.AffineMap.get(total, 0, r)) for r in results]),
        ir.ArrayAttr.get([*op.attributes["iterator_types"], *[parallel] * len(added)]),
    )


def render_script(
    phases: Sequence[Phase], *, lowers_variables: bool = False, leaves_claims: bool = False
) -> str:
    named = [
        (f"{phase.name}_{pattern.kind}_{number}", pattern)
        for phase in phases
        for number, pattern in enumerate(phase.patterns, start=1)
    ]
    pdll = render(
        "patterns/move_slices.pdll.j2",
        patterns=named,
        dynamic=DYNAMIC,
        leaves_claims=leaves_claims,
        row_length=prod,
    )
    patterns = list(compile_each(pdll) if named else ())
    functions = [steps for phase in phases for steps in phase.functions]
    if calls := sorted({call for steps in functions for _, call in steps.idle_gathers}):
        patterns += compile_each(render("patterns/idle_gathers.pdll.j2", calls=calls))
    regroupings = list(dict.fromkeys(each for steps in functions for _, each in steps.regroupings))
    if regroupings:
        patterns += compile_each(render("patterns/regroupings.pdll.j2", regroupings=regroupings))
    if drops := list(dict.fromkeys(drop for steps in functions for drop in steps.axis_drops)):
        patterns += compile_each(render("patterns/dropped_axes.pdll.j2", slices=drops))
    if claims_guards := leaves_claims and any(phase.fuses_pads for phase in phases):
        patterns += compile_each(render("patterns/claim_guard.pdll.j2"))
    return render(
        "transform_scripts/schedule/script.mlir.j2",
        version=__version__,
        phases=phases,
        lowers_variables=lowers_variables,
        axis_drops=drops,
        regroupings=regroupings,
        patterns=patterns,
        claims_guards=claims_guards,
    )
