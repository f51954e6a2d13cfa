"""Starts the chain that computes a value from a given destination.

    %e = tensor.empty()
    %f = linalg.fill outs(%e)                 %f = linalg.fill outs(%out)
    %m = linalg.matmul outs(%f)        =>     %m = linalg.matmul outs(%f)

Tensors are values, so this cannot change a result: the destination only replaces contents that are
undefined or never read. The conditions here are those under which One-Shot Bufferize then keeps the
whole chain in the destination's buffer. Where they end, the value so far is copied in.
"""

from collections.abc import Callable
from typing import NamedTuple

from mlir import ir

from pydps._analysis.model.call_graph import Function
from pydps._analysis.model.symbolic import Expr
from pydps._analysis.ops.chains import (
    MATERIALIZE,
    can_share_buffer,
    chain_of,
    chain_start,
    is_structured_input,
    link_of,
    overwrites,
)
from pydps._analysis.ops.tensor_values import (
    RESHAPE_OPS,
    TO_TENSOR,
    ancestor_in,
    data_uses,
    dynamic_dims,
    is_empty_tensor,
    is_ranked_tensor,
)
from pydps._analysis.tensor_sizes import TensorSizes
from pydps._mlir.building import Builder
from pydps._mlir.ops import (
    attributes_of,
    body,
    defining_op,
    nested_ops,
    result_number,
    terminator_of,
)
from pydps._passes.edits.emitter import Emitter
from pydps._passes.tensor_dps.hoisting import is_late, make_available

# Builds the destination before an op, or gives None if it cannot be had that early.
Destination = Callable[[ir.Operation], "ir.Value | None"]


class Operand(NamedTuple):
    op: ir.Operation
    number: int

    @property
    def value(self) -> ir.Value:
        return self.op.operands[self.number]


class Placer:
    """Places values of one function. `call_destinations` maps call results to their operands."""

    def __init__(
        self, function: Function, sizes: TensorSizes, call_destinations: dict[ir.Value, int]
    ) -> None:
        self._function, self._sizes = function, sizes
        self._call_destinations = call_destinations
        self._placed: set[ir.Value] = set()
        self._slices: set[ir.Value] = set()
        # A tensor that wraps a buffer must not be read above a write to that buffer.
        self._may_move = all(op.name != TO_TENSOR for op in nested_ops(function.op))
        self.abandoned: list[ir.Value] = []

    def adopt(self, use: Operand) -> bool:
        """Reserve a chain that starts in its destination already, if it can stay there."""
        if not stays_in_place(use.value):
            return False
        self._placed.update(chain_of(use.value))
        return True

    def place(self, use: Operand, destination: Destination, *, may_copy: bool = True) -> bool:
        """Start the chain of `use` from `destination`. Only `may_copy` allows a copy into that."""
        passed: list[ir.Value] = []
        # The first op after `use` that changes the buffer. Other readers must come before it.
        writer: ir.Operation | None = None
        while (op := defining_op(use.value)) is not None and op.name != "tensor.empty":
            if not self._is_own(use, op, writer):
                break
            if op.name == "scf.if" and may_copy:
                self._placed.update([*passed, use.value])
                for region in op.regions:
                    branch_end = terminator_of(region.blocks[0])
                    self.place(Operand(branch_end, result_number(use.value)), destination)
                return True
            if op.name in RESHAPE_OPS:
                inverse = self._undo_reshape(op, destination)
                if inverse is None:
                    break
                passed.append(use.value)
                use, destination = Operand(op, 0), inverse
                continue
            if op.name == "scf.for":
                self._keep_in_iter_arg(op, result_number(use.value))
            index = self._link(use.value, op)
            if index is None:
                break
            passed.append(use.value)
            use, writer = Operand(op, index), op
            if self._ignores_contents(use):
                break

        is_undefined = is_empty_tensor(use.value)
        replaceable = is_undefined or (use.op is writer and self._ignores_contents(use))
        new = destination(use.op) if replaceable or may_copy else None
        if new is None:
            return False
        if not replaceable:
            new = Builder.before(use.op).value(MATERIALIZE, [use.value, new], new.type)
        elif is_undefined:
            self.abandoned.append(use.value)
        use.op.operands[use.number] = new
        self._placed.update(passed)
        for value in reversed(passed):
            if (op := defining_op(value)) is not None and op.name == "tensor.insert_slice":
                self._place_in_slice(op)
        return True

    def _is_own(self, use: Operand, source: ir.Operation, writer: ir.Operation | None) -> bool:
        """Whether the value of `use` can live in the destination."""
        # Another block may be run many times, or be left for a place other than `use`.
        leads_to_return = use.op.name == "func.return" and source.block == body(self._function.op)
        if use.value in self._placed or (source.block != use.op.block and not leads_to_return):
            return False
        return writer is None or _is_dead_after(use, writer)

    def _link(self, value: ir.Value, op: ir.Operation) -> int | None:
        if op.name == "func.call":
            return self._call_destinations.get(value)
        if op.name == MATERIALIZE:
            return None  # Its author chose that destination.
        link = link_of(value)
        return link and link[1]

    def _ignores_contents(self, use: Operand) -> bool:
        if use.op.name == "func.call":
            return True
        if not overwrites(use.op, use.number):
            return False
        # An op that was written to work in place goes on doing so.
        source = defining_op(use.value)
        in_place = source is not None and list(use.op.operands).count(use.value) > 1
        return not (in_place and link_of(use.value) and self._is_own(use, source, use.op))

    def _keep_in_iter_arg(self, loop: ir.Operation, result: int) -> None:
        """Have a body that ends in an elementwise op on a new tensor write its iter_arg instead."""
        block = body(loop)
        carried, yielded = block.arguments[result + 1], terminator_of(block).operands[result]
        link = link_of(yielded)
        if link is None or chain_start(yielded) == carried or yielded in self._placed:
            return
        op, index = link
        if op.block != block or op.name == MATERIALIZE or not overwrites(op, index):
            return
        if any(self._size(carried, dim) is None for dim in dynamic_dims(carried.type)):
            return  # The new tensor may have another size.
        if len(data_uses(yielded)) == 1 and _is_dead_after(Operand(op, index), op, carried):
            if is_empty_tensor(op.operands[index]):
                self.abandoned.append(op.operands[index])
            op.operands[index] = carried

    def _undo_reshape(self, op: ir.Operation, destination: Destination) -> Destination | None:
        source, result = op.operands[0], op.result
        if not is_ranked_tensor(source):
            return None
        name, attributes, sizes = op.name, {}, []
        if op.name == "tensor.collapse_shape":
            name = "tensor.expand_shape"
            attributes["static_output_shape"] = ir.DenseI64ArrayAttr.get(source.type.shape)
            for dim in dynamic_dims(source.type):
                if (size := self._size(source, dim)) is None:
                    return None
                sizes.append(size)
        elif op.name == "tensor.expand_shape":
            name = "tensor.collapse_shape"
        if op.name != "tensor.cast":
            attributes["reassociation"] = op.attributes["reassociation"]
            if source.type.has_static_shape and not result.type.has_static_shape:
                return None

        def build(before: ir.Operation) -> ir.Value | None:
            whole = destination(before)
            if whole is None:
                return None
            shape = self._evaluate(sizes, before)
            return Builder.before(before).value(name, [whole, *shape], source.type, **attributes)

        return build

    def _place_in_slice(self, insert: ir.Operation) -> None:
        """Compute what `insert` inserts in the slice where it goes."""
        piece, whole, *bounds = insert.operands
        if len(data_uses(piece)) > 1 or len(data_uses(whole)) > 1 or not self._may_move:
            return

        def build(before: ir.Operation) -> ir.Value | None:
            # A dynamic size is often asked of the piece itself, which does not exist yet.
            late = {bound: self._size(bound, None) for bound in bounds if is_late(bound, before)}
            computed = {bound: size for bound, size in late.items() if size is not None}
            needed = [whole, *(bound for bound in bounds if bound not in computed)]
            if not make_available(needed, before, self._slices):
                return None
            early = dict(zip(computed, self._evaluate([*computed.values()], before), strict=True))
            for index, bound in enumerate(bounds, start=2):
                insert.operands[index] = early.get(bound, bound)
            self.abandoned += computed
            attributes = attributes_of(insert)
            segments = list(attributes["operandSegmentSizes"])[1:]
            attributes["operandSegmentSizes"] = ir.DenseI32ArrayAttr.get(segments)
            window = Builder.before(before).value(
                "tensor.extract_slice", list(insert.operands)[1:], piece.type, **attributes
            )
            self._slices.add(window)
            return window

        self.place(Operand(insert, 0), build, may_copy=False)

    def _size(self, value: ir.Value, dim: int | None) -> Expr | None:
        return self._sizes.on_entry(self._function, value, dim)

    def _evaluate(self, sizes: list[Expr], before: ir.Operation) -> list[ir.Value]:
        return Emitter(Builder.before(before)).values(map(self._sizes.spelled, sizes))


def stays_in_place(value: ir.Value) -> bool:
    """Whether no op in the chain of `value` overwrites something that is still needed."""
    steps = filter(None, map(link_of, chain_of(value)))
    return all(_is_dead_after(Operand(op, index), op) for op, index in steps)


def _is_dead_after(use: Operand, writer: ir.Operation, value: ir.Value | None = None) -> bool:
    """Whether, `use` aside, the value is only read, and not after `writer` has changed it."""
    for user, index in data_uses(use.value if value is None else value):
        if (user, index) == (use.op, use.number):
            continue
        if user.name != "tensor.extract" and not is_structured_input(user, index):
            return False
        if user == use.op == writer and can_share_buffer(user, index, use.number):
            continue
        reader = ancestor_in(writer.block, user)
        if reader is None or reader == writer or not reader.is_before_in_block(writer):
            return False
    return True
