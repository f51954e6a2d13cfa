"""A copy of the program in the form in which it is tiled, and the script that brings it there."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from mlir import ir

from pydps._analysis.model.call_graph import Function, ops_outside_functions
from pydps._analysis.ops.bufferizable import fits_a_memref
from pydps._analysis.ops.chains import makes_new_buffer, origin_of
from pydps._analysis.ops.idle_gathers import gathered_by, idle_gathers
from pydps._analysis.ops.tensor_values import is_empty_tensor
from pydps._mlir.building import clone_of
from pydps._mlir.dropped_axes import axis_drop_of, may_drop_another_axis
from pydps._mlir.ops import blocks_of, body, is_buffer, is_tensor, nested_ops, ops_in, shape_of
from pydps._mlir.regroupings import regrouping_of
from pydps._passes.edits.fences import is_folded_wrongly
from pydps._passes.lower.donations import scratch_arguments, stated_donations
from pydps._passes.lower.survey import obstacle_in
from pydps._passes.lower.to_linalg import folds_to_zero
from pydps._passes.run import Run
from pydps._passes.schedule.apply import apply_script
from pydps._passes.schedule.describe import Describer
from pydps._passes.schedule.early_ops import move_up
from pydps._passes.schedule.read_graphs import Assumptions, Numbering, read_graphs
from pydps._passes.schedule.read_nodes import has_own_constant
from pydps._passes.schedule.script_hazards import (
    is_plainly_read,
    survives_the_script,
    takes_slices_rightly,
)
from pydps._passes.schedule.script_steps import FunctionSteps, Phase, PhaseWriter, render_script
from pydps._report.values import Move
from pydps._scheduling.graph import Graph, Node
from pydps._scheduling.narrowing import narrowed_ops
from pydps._scheduling.reordering import reordering
from pydps._scheduling.schedules import Schedule

_TOSA_PASSES = tuple(
    f"tosa-to-{name}" for name in ("scf", "linalg-named", "linalg", "arith", "tensor")
)
# MLIR's patterns may run on all of a function that has only these ops, and no empty tensor.
_PLAIN = (
    "affine.", "arith.", "cf.assert", "func.", "index.", "linalg.", "math.", "scf.", "tensor.",
    "tosa.",
)  # fmt: skip
_NOT_PLAIN = ("linalg.pack", "linalg.unpack")


@dataclass
class Subject:
    """A function of the copy."""

    op: ir.Operation
    name: str
    assumptions: Assumptions
    graphs: list[Graph] = field(default_factory=list)
    # The numbers of the ops that run early.
    early: list[int] = field(default_factory=list)

    @property
    def outer_graph(self) -> Graph | None:
        """The graph of the function's one block, if patterns may run on all of it."""
        is_simple = self.assumptions.is_plain and len(blocks_of(self.op)) == 1
        return next((each for each in self.graphs if each.is_outermost and is_simple), None)


class Draft:
    def __init__(self, run: Run) -> None:
        self._holder = clone_of(run.module)
        self._module = ops_in(self._holder.body)[0]
        self._source, self._phases, self._moves = run.source, list[Phase](), list[Move]()
        self._has_variables = any(
            op.name == "tosa.variable" for op in ops_outside_functions(run.module)
        )
        self.numbering, original = Numbering(self._module), Numbering(run.module)
        self.subjects = [
            Subject(self.numbering.op(original.of(f.op) or 0), f.name, _assumptions(run, f))
            for f in run.program.defined
            if obstacle_in(f, run.program.ops_of(f)) is None
            and all(map(survives_the_script, run.program.ops_of(f)))
        ]
        if self._has_variables:
            self._apply([])
        self._lower()
        self._read()
        self._narrow()
        self._reorder()

    def finished(self, schedules: Mapping[Graph, Schedule]) -> tuple[list[Phase], list[Move]]:
        """The phases of the whole script, and what they do."""
        writer, moves = PhaseWriter("tile", self.numbering), list(self._moves)
        for subject in self.subjects:
            describer, steps = self.describer(subject), self._steps(subject)
            for graph in subject.graphs:
                writer.add_groups(steps, schedules[graph], describer.group, set(subject.early))
                moves += describer.moves(schedules[graph])
            writer.add_early_ops(steps, subject.early)
            writer.add(steps)
        return [*self._phases, *writer.phases()], moves

    def script(self, phases: list[Phase], *, leaves_claims: bool = False) -> str:
        return render_script(
            phases, lowers_variables=self._has_variables, leaves_claims=leaves_claims
        )

    def describer(self, subject: Subject) -> Describer:
        return Describer(subject.name, self.numbering, self._source)

    def _lower(self) -> None:
        writer = PhaseWriter("lower", self.numbering)
        for subject in self.subjects:
            ops = [op for op in nested_ops(subject.op) if any(map(is_tensor, op.results.types))]
            steps, names = self._steps(subject), {op.name for op in ops} - {"arith.constant"}
            # A script cannot fence an op off, so such TOSA is left for the pass "lower".
            may_fold = not any(map(is_folded_wrongly, ops))
            if may_fold and any(name.startswith("tosa.") for name in names):
                steps.passes += _TOSA_PASSES
            is_elementwise = any(name.startswith(("arith.", "math.")) for name in names)
            if is_elementwise and not any(map(folds_to_zero, ops)):
                steps.passes.append("convert-elementwise-to-linalg")
            everything = nested_ops(subject.op) if steps.is_plain else []
            for gather in filter(_can_be_skipped, idle_gathers(everything)):
                steps.idle_gathers.append((self.numbering.of(gather), _call_operands(gather)))
            for reshape in filter(_reshapes_a_temporary, everything):
                if regrouping := regrouping_of(reshape):
                    steps.regroupings.append((self.numbering.of(reshape), regrouping))
            steps.passes += ["canonicalize"] if steps.idle_gathers else []
            steps.axis_drops += map(axis_drop_of, filter(_may_lose_its_axes, ops))
            steps.hoists_constants = steps.is_plain and any(map(has_own_constant, ops))
            writer.add(steps)
        self._apply(writer.phases())

    def _narrow(self) -> None:
        writer = PhaseWriter("narrow", self.numbering)
        for subject in self.subjects:
            if subject.outer_graph and (members := narrowed_ops(subject.outer_graph)):
                steps = self._steps(subject)
                writer.add_narrowing(steps, members)
                writer.add(steps)
                self._moves.append(self.describer(subject).narrowing(members))
        if self._apply(writer.phases()):
            self._read()

    def _reorder(self) -> None:
        writer = PhaseWriter("copy_slices", self.numbering)
        for subject in self.subjects:
            if subject.outer_graph and (copied := self._slices_to_copy(subject.outer_graph)):
                steps = self._steps(subject)
                writer.add_copies(steps, copied)
                writer.add(steps)
                self._moves += map(self.describer(subject).small_copy, copied)
        if self._apply(writer.phases()):
            self._read()
        for subject in self.subjects:
            if subject.outer_graph and (
                early := reordering(subject.outer_graph, may_copy=False).early
            ):
                self._moves.append(self.describer(subject).early_ops(early))
                subject.early = sorted({node.op for node in early if node.op is not None})
                # The numbers stay those of the old order, which is what the script will see.
                move_up(map(self.numbering.op, subject.early))
                subject.graphs = list(read_graphs(subject.op, self.numbering, subject.assumptions))

    def _slices_to_copy(self, graph: Graph) -> list[Node]:
        small = reordering(graph, may_copy=True).copied
        return [node for node in small if is_plainly_read(self.numbering.op(node.op or 0).result)]

    def _steps(self, subject: Subject) -> FunctionSteps:
        return FunctionSteps(self.numbering.of(subject.op), subject.assumptions.is_plain)

    def _apply(self, phases: list[Phase]) -> bool:
        lowers_variables = self._has_variables and not (phases or self._phases)
        if phases or lowers_variables:
            first = self.numbering.first + len(self.numbering.ops)
            self.numbering.ops.clear()  # A Python object for an erased op dangles.
            apply_script(render_script(phases, lowers_variables=lowers_variables), self._module)
            self.numbering = Numbering(self._module, first)
            self._phases += phases
        return bool(phases)

    def _read(self) -> None:
        for subject in self.subjects:
            graphs = read_graphs(subject.op, self.numbering, subject.assumptions)
            subject.graphs = list(graphs) if takes_slices_rightly(subject.op) else []


def _can_be_skipped(gather: ir.Operation) -> bool:
    """Not if a result could then come from an argument, which would change the signature."""
    output, source = gather.operands[0], gathered_by(gather)
    return source != output and is_empty_tensor(output) and is_empty_tensor(origin_of(source))


def _reshapes_a_temporary(op: ir.Operation) -> bool:
    is_reshape = op.name == "tensor.reshape" and fits_a_memref(op.result.type)
    return is_reshape and makes_new_buffer(origin_of(op.result))


def _may_lose_its_axes(op: ir.Operation) -> bool:
    """Whether it is a slice that a tile may merge with, and that is then canonicalized wrongly."""
    is_slice = op.name == "tensor.extract_slice"
    return is_slice and fits_a_memref(op.result.type) and may_drop_another_axis(op)


def _call_operands(gather: ir.Operation) -> tuple[int, int]:
    """How many it has once it is outlined, and which is its source. They are in order of use."""
    ops = [*ops_in(body(gather)), gather]
    made = {result for op in ops for result in op.results} | set(body(gather).arguments)
    used = list(dict.fromkeys(value for op in ops for value in op.operands if value not in made))
    return len(used), used.index(gathered_by(gather))


def _assumptions(run: Run, function: Function) -> Assumptions:
    ops = run.program.ops_of(function)
    is_plain = all(op.name.startswith(_PLAIN) and op.name not in _NOT_PLAIN for op in ops)
    types = {type_ for op in ops for type_ in op.results.types}
    types.update(function.signature.type.inputs)
    return Assumptions(
        folds_views=run.options.fold_views,
        is_plain=is_plain and not any(is_buffer(t) or 0 in shape_of(t) for t in types),
        scratch_arguments=frozenset(scratch_arguments(run, function)),
        donated_results=frozenset(stated_donations(run, function)),
    )
