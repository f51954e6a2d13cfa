"""Reads each block of tensor ops as a graph for the scheduler."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from mlir import ir

from pydps._analysis.ops.bufferizable import fits_a_memref
from pydps._analysis.ops.chains import VIEW_OPS, is_structured
from pydps._analysis.ops.tensor_values import (
    ALLOC_TENSOR,
    ancestor_in,
    is_empty_tensor,
    is_pure_on_tensors,
    is_undefined,
)
from pydps._mlir.elements import DataLayout
from pydps._mlir.ops import (
    DYNAMIC,
    address_of,
    blocks_of,
    body,
    is_tensor,
    nested_ops,
    ops_in,
    shape_of,
    uses_of,
)
from pydps._passes.schedule.nominal_shapes import NominalShapes
from pydps._passes.schedule.read_nodes import Common, read_node
from pydps._scheduling.graph import Given, Graph, Node
from pydps._scheduling.kinds import Joined, Reshape, Structured

_WITH_BLOCKS = ("func.func", "scf.execute_region", "scf.for", "scf.if", "scf.while")
_NUMBERED = ("bufferization.materialize", "func.call", "func.func", "linalg.", "scf.", "tensor.")
_SKIPPED = ("linalg.index", "linalg.yield", "scf.yield", "tensor.empty", "tensor.yield")
_GIVEN = ("arith.constant", "tensor.empty")


class Numbering:
    """The ops that a script can refer to, in the order in which it matches them."""

    def __init__(self, module: ir.Operation, first: int = 0) -> None:
        everything: list[ir.Operation] = []

        def visit(op: ir.Operation) -> ir.WalkResult:
            everything.append(op)
            return ir.WalkResult.ADVANCE

        module.walk(visit, ir.WalkOrder.POST_ORDER)
        names = {op.name for op in everything}
        self.names = sorted(n for n in names if n.startswith(_NUMBERED) and n not in _SKIPPED)
        self.ops, self.first = [op for op in everything if op.name in self.names], first
        self._numbers = {address_of(op): first + n for n, op in enumerate(self.ops)}

    def of(self, op: ir.Operation) -> int | None:
        return self._numbers.get(address_of(op))

    def op(self, number: int) -> ir.Operation:
        return self.ops[number - self.first]


@dataclass(frozen=True)
class Assumptions:
    """What the rest of the pipeline will do with a function."""

    folds_views: bool
    # Whether MLIR's patterns may run on all of it. They then make each `tensor.dim` of a result
    # ask the arguments instead.
    is_plain: bool
    scratch_arguments: frozenset[int]
    donated_results: frozenset[int]


def read_graphs(
    function: ir.Operation, numbering: Numbering, assumptions: Assumptions
) -> Iterator[Graph]:
    holders, layout = [function], DataLayout.at(function)
    for holder in holders:
        for block in blocks_of(holder):
            ops = ops_in(block)
            holders += [op for op in ops if op.name in _WITH_BLOCKS]
            graph = _BlockReader(numbering, assumptions, layout).read(block, ops)
            if any(isinstance(node, Structured) for node in graph.nodes):
                yield graph


class _BlockReader:
    def __init__(self, numbering: Numbering, assumptions: Assumptions, layout: DataLayout) -> None:
        self._numbering, self._assumptions, self._layout = numbering, assumptions, layout
        self._nodes: list[Node] = []
        self._of: dict[ir.Value, Node] = {}
        self._types: dict[ir.Type, Common] = {}
        self._leaving: list[Node] = []
        self._shapes, self._epoch = NominalShapes(), 0

    def read(self, block: ir.Block, ops: list[ir.Operation]) -> Graph:
        *others, end = ops
        is_whole_function = end.name == "func.return" and len(blocks_of(end.parent)) == 1
        for number in self._assumptions.scratch_arguments if is_whole_function else ():
            argument = block.arguments[number]
            self._add(argument, Given(**self._type(argument), is_scratch=True))
        for op in others:
            self._read(op)
        for value, node in self._of.items():
            is_used_elsewhere = not is_whole_function and any(
                ancestor_in(block, user) is None for user, _ in uses_of(value)
            )
            if is_used_elsewhere and not isinstance(node, Given):
                self._leaving.append(node)
        results = {n: self._node(v) for n, v in enumerate(end.operands) if is_tensor(v.type)}
        whole = {n: each for n, each in results.items() if each.bytes == each.storage.bytes}
        rest = [*self._leaving, *(each for n, each in results.items() if n not in whole)]
        self._nodes.append(Node(operands=tuple(rest), is_pinned=True, stops_slices=True, epoch=-1))
        donated = self._assumptions.donated_results if is_whole_function else ()
        if self._assumptions.folds_views:
            _fold_views(self._nodes)
        return Graph(
            self._nodes,
            list(whole.values()),
            [whole[n] for n in donated if n in whole],
            is_outermost=is_whole_function,
        )

    def _read(self, op: ir.Operation) -> None:
        name = op.name
        made = [value for value in op.results if is_tensor(value.type)]
        if name == "tensor.dim":
            self._shapes.read_size(op)
        if (
            name in _GIVEN
            or (name == ALLOC_TENSOR and is_undefined(op.result))
            or (name == "tensor.dim" and self._assumptions.is_plain)
        ):
            return
        inside = nested_ops(op)[1:] if len(op.regions) else []
        has_effects = not all(is_pure_on_tensors(n) or n.name == "cf.assert" for n in (op, *inside))
        self._epoch += has_effects
        inner_tensors = (v for each in inside for v in each.operands if is_tensor(v.type))
        fields: Common = {
            "operands": tuple(self._node(v) for v in op.operands if is_tensor(v.type)),
            "captured": tuple(self._of[v] for v in inner_tensors if v in self._of),
            "is_view": name in VIEW_OPS,
            "stops_slices": _stops_slices(op),
            "epoch": self._epoch,
            "op": self._numbering.of(op),
        }
        is_known = not has_effects and made and all(map(self._is_tileable, (*made, *op.operands)))
        node = read_node(op, fields | self._type(made[0])) if is_known else None
        if node is not None:
            node.is_uniform = _is_new_fill(op) and not node.operands
            self._add(made[0], self._with_own_fill(node))
            return
        is_pinned = has_effects or len(made) != len(op.results) or not made or bool(inside)
        for value in made:
            self._add(value, Node(**fields, **self._type(value), is_pinned=is_pinned))
        if not made and (fields["operands"] or fields["captured"]):
            self._nodes.append(Node(**fields, is_pinned=True))
        self._epoch += has_effects

    def _with_own_fill(self, node: Node) -> Node:
        """Each op that starts from a shared fill will get its own."""
        starts = isinstance(node, Structured) and node.has_start
        starts |= isinstance(node, Joined) and node.placement is not None
        if starts and node.operands[-1].is_uniform:
            self._nodes.append(fill := replace(node.operands[-1], epoch=node.epoch))
            node.operands = (*node.operands[:-1], fill)
        return node

    def _add(self, value: ir.Value, node: Node) -> Node:
        self._nodes.append(node)
        self._of[value] = node
        return node

    def _node(self, value: ir.Value) -> Node:
        return self._of.get(value) or self._add(value, Given(**self._type(value)))

    def _is_tileable(self, value: ir.Value) -> bool:
        if not is_tensor(value.type):
            return True
        is_plain = value.type.has_rank and fits_a_memref(value.type)
        return bool(is_plain and 0 not in value.type.shape and self._type(value)["element_bytes"])

    def _type(self, tensor: ir.Value) -> Common:
        type_ = tensor.type
        if type_ not in self._types:
            self._types[type_] = {
                "shape": tuple(shape := shape_of(type_)),
                "dynamic": frozenset(axis for axis, size in enumerate(shape) if size == DYNAMIC),
                "element": str(type_.element_type),
                "element_bytes": self._layout.size(type_.element_type) or 0,
            }
        fields = self._types[type_]
        return fields | {"shape": self._shapes.of(tensor)} if fields["dynamic"] else fields


def _is_new_fill(op: ir.Operation) -> bool:
    return op.name == "linalg.fill" and is_empty_tensor(op.operands[1])


def _stops_slices(op: ir.Operation) -> bool:
    computes = is_structured(op) and len(body(op).operations) > 1
    return computes or op.name in ("func.call", "linalg.softmax")


def _fold_views(nodes: list[Node]) -> None:
    """Count a transpose or a broadcast as a view, unless a reshape needs it contiguous."""
    needed_plain: set[Node] = set()
    for node in reversed(nodes):
        is_merging = isinstance(node, Reshape) and node.merges_axes and node.expanded is not node
        if is_merging or (node.is_view and node in needed_plain):
            needed_plain.add(node.operands[0])
        elif isinstance(node, Structured):
            needed_plain.update(node.operands[-1:] if node.has_start else ())
            only_moves = len(node.operands) == 1 and not (node.ops_in_body or node.has_start)
            node.is_view = only_moves and node not in needed_plain
