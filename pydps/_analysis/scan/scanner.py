"""Reads a function, once and in order, into a model."""

from collections.abc import Mapping

from mlir import ir

from pydps._analysis.model.call_graph import Function
from pydps._analysis.model.function_model import BufferJoin, Model
from pydps._analysis.model.iterations import runs_at_least_once
from pydps._analysis.model.order import Construct, Node, Scope, dominates
from pydps._analysis.model.storage import Kind
from pydps._analysis.model.summaries import Summary, agreed
from pydps._analysis.model.symbolic import Expr, Symbols, leaves_of
from pydps._analysis.ops.annotations import (
    NEW_OUT_PARAM,
    OWNER,
    PLACED,
    READ_ONLY,
    SCRATCH,
    SIZES,
    SPLIT_FROM,
    annotation_on,
    is_annotation,
)
from pydps._analysis.ops.effects import EFFECTS, HAND_OVER, READ, USE, is_harmless
from pydps._analysis.ops.marks import is_marked
from pydps._analysis.ops.structured import Structure, accesses_among, structure_of
from pydps._analysis.ops.task_ends import CONCURRENT_OPS, handles_of, may_outlive_its_function
from pydps._analysis.ops.waits import DMA_WAITS
from pydps._analysis.scan.completion import complete
from pydps._analysis.scan.read_buffers import BUFFER_READERS
from pydps._analysis.scan.read_calls import promised_alignment, read_call, read_return
from pydps._analysis.scan.read_concurrency import read_concurrent_op
from pydps._analysis.scan.read_effects import read_effects
from pydps._analysis.scan.read_linalg import read_copy, read_structured
from pydps._analysis.scan.read_loops import read_inductions
from pydps._analysis.scan.read_views import VIEW_READERS, constrains_placement
from pydps._analysis.scan.recorder import Reader, Reading, Recorder
from pydps._convention import LENT
from pydps._errors import Error
from pydps._graphs import in_running_order
from pydps._mlir.diagnostics import format_diagnostic
from pydps._mlir.joins import (
    BRANCHES,
    CHOICES,
    COUNTED_LOOPS,
    PARALLEL_LOOPS,
    YIELDS,
    Join,
    block_joins,
    joins_of,
)
from pydps._mlir.ops import address_of, blocks_of, is_buffer, ops_in, successors_of, terminator_of
from pydps._nesting import Nested, unnested

MAX_REGION_DEPTH = 200

_READERS: dict[str, Reader] = {
    **BUFFER_READERS,
    **VIEW_READERS,
    "func.call": read_call,
    "memref.copy": read_copy,
}
_CONCURRENT = (*CONCURRENT_OPS, *DMA_WAITS)
# The calling convention counts a buffer that one of these gets as captured.
_HIDDEN_FROM_SIGNATURES = (*_CONCURRENT, "memref.distinct_objects", "vector.type_cast")
_STRUCTURED = CHOICES | COUNTED_LOOPS | PARALLEL_LOOPS | {"scf.while"}


def scan(
    reading: Reading, function: Function, symbols: Symbols, summaries: Mapping[Function, Summary]
) -> Model:
    """Read `function` into a model. `summaries` must have those of its callees."""
    # A join's sizes are first taken from the edges seen so far. A back edge may prove that wrong.
    varying: set[tuple[ir.Value, int]] = set()
    while True:
        scanner = _Scanner(reading, Model(function, symbols, summaries), varying)
        model = scanner.read()
        wrong = scanner.wrong_size_guesses()
        if not wrong:
            complete(model)
            return model
        varying |= wrong


class _Scanner(Recorder):
    def __init__(self, reading: Reading, model: Model, varying: set[tuple[ir.Value, int]]) -> None:
        super().__init__(reading, model)
        self._varying = varying
        self._joins: dict[ir.Value, BufferJoin] = {}
        self._position = 0
        self._allocations = 0

    def read(self) -> Model:
        unnested(self._read_construct(self.model.body, self.model.function.op, 0, 0))
        for join in self.model.joins:
            self._connect(join)
        return self.model

    def _node(self, op: ir.Operation, scope: Scope) -> Node:
        self._position += 1
        position = self._position
        address = 0 if op is None else address_of(op)
        traffic = self.work + self._allocations
        return Node(op, address, scope, position, position, self.work, traffic, traffic)

    def _read_construct(
        self, construct: Construct, op: ir.Operation, depth: int, opaque: int
    ) -> Nested[None]:
        if depth > MAX_REGION_DEPTH:
            message = f"regions nest deeper than the limit of {MAX_REGION_DEPTH}"
            raise Error(format_diagnostic(self.reading.locate(op.location), "error", message))
        for region in op.regions:
            self._add_scopes(construct, list(region.blocks), depth, opaque)
        self._wire(construct, op)
        construct.analyze_graph()
        for join in joins_of(op):
            self._add_join(join, construct)
        for scope in construct.scopes:
            yield self._read_scope(scope)

    def _add_scopes(
        self, construct: Construct, blocks: list[ir.Block], depth: int, opaque: int
    ) -> None:
        # The bindings give a successor block its branch as the `owner`, so the region's is used.
        own = {block: block for block in blocks}
        reachable = [own[block] for block in in_running_order(blocks[:1], successors_of)]
        is_reachable = set(reachable)
        for block in reachable + [block for block in blocks if block not in is_reachable]:
            scope = Scope(construct, block, depth, len(construct.scopes), opaque)
            scope.starts_region = block == blocks[0]
            scope.is_reachable = block in is_reachable and (
                construct.node is None or construct.node.scope.is_reachable
            )
            construct.scopes.append(scope)
            self.model.scopes[block] = scope
        for block in blocks:
            scope = self.model.scopes[block]
            scope.successors = [self.model.scopes[successor] for successor in successors_of(block)]
            scope.is_exit = not scope.successors
        if len(blocks) > 1 and all(
            not successors_of(block) or terminator_of(block).name in BRANCHES for block in blocks
        ):
            for join in block_joins(blocks):
                self._add_join(join, construct)

    def _wire(self, construct: Construct, op: ir.Operation) -> None:
        """Add the edges between the regions of `op`."""
        name, scopes = op.name, construct.scopes
        construct.entries = [scope for scope in scopes if scope.starts_region]
        if name in COUNTED_LOOPS or name in PARALLEL_LOOPS:
            construct.inductions = read_inductions(self.model, op)
            construct.may_be_skipped = not runs_at_least_once(construct.inductions)
            construct.is_parallel = name in PARALLEL_LOOPS
            scopes[0].successors = [] if construct.is_parallel else scopes[:1]
        elif name == "scf.while":
            head, body = scopes
            head.successors, body.successors, body.is_exit = [body], [head], False
            construct.entries = [head]
        elif construct.is_opaque:
            construct.may_be_skipped = construct.is_parallel = True
        else:
            construct.may_be_skipped = len(construct.entries) < len(op.regions)

    def _read_scope(self, scope: Scope) -> Nested[None]:
        scope.entry = scope.terminator = self._node(None, scope)
        for number, argument in enumerate(scope.block.arguments):
            if not is_buffer(argument.type):
                continue
            if scope is self.model.body.scopes[0]:
                self._read_argument(argument, number, scope.entry)
            else:
                self._receive(argument, scope.entry)
        nodes = self.model.nodes
        for op in ops_in(scope.block):
            scope.terminator = node = self._node(op, scope)
            nodes[node.address] = node
            if is_annotation(op):
                self.model.annotations.append(node)
                if link := op.attributes.get(SPLIT_FROM):
                    self.model.split_origins[link] = scope.block
            elif not is_marked(op):
                if regions := self._read_op(node):
                    yield regions
                node.traffic_after = self.work + self._allocations

    def _read_argument(self, argument: ir.Value, number: int, place: Node) -> None:
        model, parameter = self.model, self.model.signature.arguments[number]
        tags = parameter.tags
        holder = annotation_on(argument, SIZES) if NEW_OUT_PARAM in tags else None
        sizes = self.indices.mixed(argument.type.shape, list(holder.operands)[1:]) if holder else ()
        storage = model.shared[number] = self.storage(Kind.ARGUMENT, argument, place, sizes)
        storage.key = number
        storage.is_writable = READ_ONLY not in tags
        storage.is_defined_on_entry = NEW_OUT_PARAM not in tags
        # Even an argument that the caller has given up may come to hold a result.
        is_given_up = SCRATCH in tags or LENT in tags
        storage.is_live_on_exit = not is_given_up or bool(parameter.results_held)
        storage.rely_on_alignment(
            *promised_alignment(place, model.function.op, "arg_attrs", number)
        )

    def _read_op(self, node: Node) -> Nested[None] | None:
        """Record one op. For an op with regions, returns the reading of those, yet to be run."""
        op = node.op
        name = op.name
        if name.startswith(_HIDDEN_FROM_SIGNATURES) and not self._may_see_through(op):
            return self._read_unknown(node)
        if reader := _READERS.get(name):
            reader(self, node)
            if name == "memref.alloc" and PLACED not in op.attributes:
                self._allocations += 1
        elif name.startswith("linalg.") and (structure := self._structure_of(node)):
            read_structured(self, node, structure)
            if structure.inner_ops is None:
                self.model.intricate_bodies.append(node)
                return self._read_regions(node, is_opaque=True, may_keep=False)
        elif name in _STRUCTURED and not _reduces_buffers(op):
            return self._read_regions(node, is_opaque=False)
        elif name == "func.return" and node.scope.depth == 0:
            read_return(self, node)
        elif not (self._is_read_as_join(node) or is_harmless(op) or self._read_from_table(node)):
            if name.startswith(_CONCURRENT) and read_concurrent_op(self, node):
                return (
                    self._read_regions(node, is_opaque=True, may_keep=False)
                    if blocks_of(op)
                    else None
                )
            return self._read_unknown(node)
        return None

    def _may_see_through(self, op: ir.Operation) -> bool:
        if op.name in self.reading.declared.ops:
            return True
        self.model.hides_ops_from_signatures = True
        is_promise = op.name == "memref.distinct_objects"
        return self.reading.sees_through_all and not (
            is_promise and constrains_placement(self.model.function, op)
        )

    def _read_unknown(self, node: Node) -> Nested[None] | None:
        op = node.op
        self.unknown_op(node)
        self.model.stores_buffers |= op.name == "linalg.yield"
        if may_outlive_its_function(op):
            self.model.tasks.add(op.name)
        return self._read_regions(node, is_opaque=True) if blocks_of(op) else None

    def _structure_of(self, node: Node) -> Structure | None:
        op, known = node.op, self.reading.structures
        if node.address not in known:
            is_on_buffers = len(op.regions) and not len(op.results)
            known[node.address] = (
                structure_of(op, self.reading.known_maps) if is_on_buffers else None
            )
        return known[node.address]

    def _is_read_as_join(self, node: Node) -> bool:
        op, construct = node.op, node.scope.construct
        if op.name in BRANCHES:
            arguments = [argument for block in op.successors for argument in block.arguments]
            return all(a in self._joins or not is_buffer(a.type) for a in arguments)
        return op.name in YIELDS and not construct.is_parallel

    def _read_from_table(self, node: Node) -> bool:
        op = node.op
        effects = self.reading.declared.ops.get(op.name) or EFFECTS.get(op.name)
        inner_ops = accesses_among([inner for block in blocks_of(op) for inner in ops_in(block)])
        # An op that gives a token may still be at work after the next one.
        if effects is None or inner_ops is None or handles_of(op):
            return False
        read_effects(self, node, op, effects)
        for inner in inner_ops:
            read_effects(self, node, inner, EFFECTS[inner.name])
        return True

    def _read_regions(self, node: Node, *, is_opaque: bool, may_keep: bool = True) -> Nested[None]:
        """Read an op's regions. Opaque ones run in any order, and if `may_keep` at any time."""
        node.construct = construct = Construct(node, is_opaque=is_opaque)
        depth = node.scope.depth + 1
        self.work += 1
        yield self._read_construct(
            construct, node.op, depth, depth if is_opaque and may_keep else node.scope.opaque_depth
        )
        self.work += 1
        node.end = self._position
        if construct.inductions:
            self.model.loops.append(construct)
        for result in node.op.results:
            if is_buffer(result.type) and not is_opaque:
                self._receive(result, node)

    def _add_join(self, join: Join, construct: Construct) -> None:
        if is_buffer(join.receivers[0].type) and join.edges:
            added = BufferJoin(join.receivers, join.edges, construct)
            self.model.joins.append(added)
            self._joins.update(dict.fromkeys(join.receivers, added))

    def _receive(self, value: ir.Value, place: Node) -> None:
        join = self._joins.get(value)
        if join is None:
            self.unknown(value, place)
            return
        kind = Kind.RECEIVED if annotation_on(join.receivers[0], OWNER) else Kind.ALIAS
        storage = self.storage(kind, value, place, self._guessed_sizes(join, value, place))
        storage.is_choice = kind is Kind.ALIAS
        join.views.append(storage.view)

    def _guessed_sizes(self, join: BufferJoin, value: ir.Value, place: Node) -> list[Expr | None]:
        seen = [view.shape for e in join.edges if (view := self.model.views.get(e.value))]
        outside = join.construct.node if join.edges[0].successor is None else place
        assert outside is not None
        guesses = []
        for axis, sizes in enumerate(zip(*seen, strict=True)):
            size = None if (value, axis) in self._varying else agreed(sizes)
            leaves = [leaf for leaf in leaves_of(size or 0) if isinstance(leaf, ir.Value)]
            definitions = map(self.model.definition_of, leaves)
            is_fixed = all(dominates(node, outside, strictly=True) for node in definitions)
            guesses.append(size if is_fixed else None)
        return guesses

    def _connect(self, join: BufferJoin) -> None:
        is_owner = join.views[0].storage.kind is Kind.RECEIVED
        for edge in join.edges:
            node = self.model.node_of(edge.op)
            source = self.typed_operand(node, edge.operand, READ | HAND_OVER if is_owner else USE)
            join.incoming.append(source)
            for view in () if is_owner else join.views:
                self.link(view.storage, source)

    def wrong_size_guesses(self) -> set[tuple[ir.Value, int]]:
        return {
            (view.value, axis)
            for join in self.model.joins
            for view in join.views
            for axis, size in enumerate(view.shape)
            if view.value.type.shape[axis] < 0
            and size != self.model.symbols.size(view.value, axis)
            and size != agreed([source.view.shape[axis] for source in join.incoming])
        }


def _reduces_buffers(op: ir.Operation) -> bool:
    return op.name in PARALLEL_LOOPS and any(is_buffer(result.type) for result in op.results)
