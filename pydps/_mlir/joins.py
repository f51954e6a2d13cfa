"""Where control flow joins values: block arguments and the results of region ops.

One table describes them for reading (`joins_of`) and for removing (`remove_joins`).
"""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mlir import ir

from pydps._mlir.building import Builder, rebuild
from pydps._mlir.ops import (
    address_of,
    argument_number,
    blocks_of,
    defining_op,
    result_number,
    segment_starts,
    terminator_of,
)

BRANCHES = frozenset({"cf.br", "cf.cond_br", "cf.switch"})
CHOICES = frozenset({
    "affine.if", "memref.alloca_scope", "scf.execute_region", "scf.if", "scf.index_switch",
    "shape.assuming",
})  # fmt: skip
YIELDS = frozenset(
    {
        "affine.yield",
        "memref.alloca_scope.return",
        "scf.condition",
        "scf.yield",
        "shape.assuming_yield",
    }
)
COUNTED_LOOPS = frozenset({"scf.for", "affine.for"})
PARALLEL_LOOPS = frozenset({"affine.parallel", "scf.forall", "scf.parallel"})


class Edge(NamedTuple):
    """An operand that flows into a join. `successor` is set if `op` is a branch."""

    op: ir.Operation
    operand: int
    successor: int | None = None

    @property
    def value(self) -> ir.Value:
        return self.op.operands[self.operand]

    @property
    def is_initial(self) -> bool:
        """Whether the edge is what a loop op starts with."""
        return len(self.op.regions) > 0


@dataclass(eq=False)
class Join:
    """One choice among `edges`. `receivers` name it: a loop's argument and its result, say."""

    receivers: list[ir.Value]
    edges: list[Edge]

    @property
    def is_carried(self) -> bool:
        """Whether a loop op carries it. Its first edge is then the initial value."""
        return bool(self.edges) and self.edges[0].is_initial


def joins_of(op: ir.Operation) -> list[Join]:
    """The joins of a structured control-flow op; none for any other op."""
    results = list(op.results)
    if op.name in CHOICES:
        exits = [end for end in map(terminator_of, blocks_of(op)) if end.name in YIELDS]
        return [Join([result], [Edge(end, n) for end in exits]) for n, result in enumerate(results)]
    if op.name in COUNTED_LOOPS:
        (body,) = blocks_of(op)
        first, end = len(op.operands) - len(results), terminator_of(body)
        return [
            Join([body.arguments[n + 1], result], [Edge(op, first + n), Edge(end, n)])
            for n, result in enumerate(results)
        ]
    if op.name == "scf.while":
        head, body = blocks_of(op)
        condition, end = terminator_of(head), terminator_of(body)
        return [
            Join([argument], [Edge(op, n), Edge(end, n)])
            for n, argument in enumerate(head.arguments)
        ] + [
            Join([body.arguments[n], result], [Edge(condition, n + 1)])
            for n, result in enumerate(results)
        ]
    return []


def block_joins(blocks: Sequence[ir.Block]) -> list[Join]:
    """The joins at the arguments of a region's blocks. Unknown branches contribute no edge."""
    joins = {block: [Join([argument], []) for argument in block.arguments] for block in blocks[1:]}
    for branch in map(terminator_of, blocks):
        if branch.name in BRANCHES:
            for successor, start in enumerate(_successor_starts(branch)):
                for n, join in enumerate(joins[branch.successors[successor]]):
                    join.edges.append(Edge(branch, start + n, successor))
    return [join for of_block in joins.values() for join in of_block]


def all_joins(ops: Iterable[ir.Operation]) -> list[Join]:
    """The joins of the structured ops among `ops`, and those between their blocks."""
    joins = []
    for op in ops:
        name = op.name
        if name in CHOICES or name in COUNTED_LOOPS or name == "scf.while":
            joins += joins_of(op)
        if name in ("func.func", "scf.execute_region"):
            joins += block_joins(blocks_of(op))
    return joins


def _successor_starts(branch: ir.Operation) -> list[int]:
    starts, start = [], 0 if branch.name == "cf.br" else 1
    for successor in branch.successors:
        starts.append(start)
        start += len(successor.arguments)
    return starts


def split_edge(branch: ir.Operation, successor: int) -> ir.Operation:
    """Put a block on one edge, and return its `cf.br`, which passes everything on."""
    target = branch.successors[successor]
    types = [argument.type for argument in target.arguments]
    block = branch.block.create_after(*types, arg_locs=[branch.location] * len(types))
    branch.successors[successor] = block
    builder = Builder(ir.InsertionPoint(block), branch.location)
    return builder.op("cf.br", list(block.arguments), successors=[target])


def isolate_edges(edges: Iterable[Edge]) -> bool:
    """Make each edge the only way out of its block. If that changes IR, the edges' ops die."""
    shared = {
        (address_of(op), successor): (op, successor)
        for op, _, successor in edges
        if successor is not None and len(op.successors) > 1
    }
    for branch, successor in shared.values():
        split_edge(branch, successor)
    drop_arguments(shared.values())
    return bool(shared)


def drop_arguments(ways_in: Iterable[tuple[ir.Operation, int]]) -> None:
    """Let each successor use its branch's operands directly. That must be its only way in."""
    forwarded = []
    for branch, successor in ways_in:
        start = _successor_starts(branch)[successor]
        for number, argument in enumerate(branch.successors[successor].arguments, start=start):
            argument.replace_all_uses_with(branch.operands[number])
            forwarded.append(Join([argument], [Edge(branch, number, successor)]))
    remove_joins(forwarded)


def remove_joins(joins: Sequence[Join]) -> list[ir.Operation]:
    """Take out joins whose receivers have no users left. Returns the ops that replace theirs."""
    ops: dict[int, ir.Operation] = {}
    operands: dict[int, list[Edge]] = defaultdict(list)
    results: dict[int, set[int]] = defaultdict(set)
    arguments = []
    for join in joins:
        for edge in join.edges:
            ops[address_of(edge.op)] = edge.op
            operands[address_of(edge.op)].append(edge)
        for receiver in join.receivers:
            if (op := defining_op(receiver)) is None:
                arguments.append((receiver.owner, argument_number(receiver)))
            else:
                ops[address_of(op)] = op
                results[address_of(op)].add(result_number(receiver))
    rebuilt = []
    for address, op in ops.items():
        dropped = {edge.operand for edge in operands[address]}
        new = rebuild(
            op,
            [value for n, value in enumerate(op.operands) if n not in dropped],
            [n for n in range(len(op.results)) if n not in results[address]],
            **_shrunk_segments(op, operands[address]),
        )
        rebuilt.append(new)
    for block, number in sorted(arguments, key=lambda argument: -argument[1]):
        block.erase_argument(number)
    return rebuilt


def _shrunk_segments(op: ir.Operation, dropped: list[Edge]) -> dict[str, ir.Attribute]:
    changed = {}
    if "operandSegmentSizes" in op.attributes:
        starts = segment_starts(op)
        sizes = [
            end - start - sum(start <= edge.operand < end for edge in dropped)
            for start, end in itertools.pairwise(starts)
        ]
        changed["operandSegmentSizes"] = ir.DenseI32ArrayAttr.get(sizes)
    if op.name == "cf.switch":
        sizes = [
            size - sum(edge.successor == case for edge in dropped)
            for case, size in enumerate(op.attributes["case_operand_segments"], start=1)
        ]
        changed["case_operand_segments"] = ir.DenseI32ArrayAttr.get(sizes)
    return changed
