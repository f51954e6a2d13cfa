"""Marks ops for the PDLL patterns, and clears away what those will leave without a use."""

from collections.abc import Callable, Iterable
from itertools import islice

from mlir import ir

from pydps._analysis.model.storage import Query, Storage
from pydps._analysis.ops.annotations import PLACED, SPLIT_FROM, is_annotation
from pydps._analysis.ops.marks import ALLOCATIONS, DEAD, PLACE, PLACING, UNUSED, is_dead, placed_by
from pydps._mlir.building import Builder
from pydps._mlir.ops import DYNAMIC, address_of, blocks_of, defining_op, nested_ops, ops_in, uses_of
from pydps._passes.edits.annotate import annotate, promise_free
from pydps._passes.edits.emitter import Emitter

_FINITE_REGIONS = ("scf.for", "scf.forall", "scf.if", "scf.index_switch", "scf.parallel")
_PURE_OPS = frozenset({
    "affine.apply", "affine.max", "affine.min", "memref.cast", "memref.collapse_shape",
    "memref.dim", "memref.expand_shape", "memref.get_global", "memref.reinterpret_cast",
    "memref.reshape", "memref.subview", "memref.transpose", "memref.view",
})  # fmt: skip


def is_pure(op: ir.Operation) -> bool:
    name = op.name
    return name in _PURE_OPS or (name.startswith(("arith.", "index.")) and len(op.results) == 1)


def _is_emptied(op: ir.Operation) -> bool:
    if op.name not in _FINITE_REGIONS or len(op.results) or is_dead(op):
        return False
    inside = (inner for block in blocks_of(op) for inner in ops_in(block)[:-1])
    return all(
        is_dead(inner) or (is_annotation(inner) and SPLIT_FROM in inner.attributes)
        for inner in inside
    )


def erase_unused(values: Iterable[ir.Value], is_erasable: Callable[[ir.Operation], bool]) -> None:
    """Erase the ops behind those of `values` that have no use, and those that only they used."""
    marker = Marker(is_erasable)
    marker.recheck(values)
    marker.sweep()


class Marker:
    """Marks ops, and erases those that lose their last use. Call `sweep` after each batch."""

    def __init__(self, is_erasable: Callable[[ir.Operation], bool] = is_pure) -> None:
        self._is_erasable = is_erasable
        self._maybe_unused: dict[ir.Value, None] = {}
        self._marked: list[ir.Operation] = []

    def mark(self, op: ir.Operation, mark: str) -> None:
        self._marked.append(annotate(op, mark))
        self.recheck(op.operands)
        if mark in PLACING:
            annotate(op.operands[mark == PLACE].owner.operation, PLACED)

    def mark_dead(self, op: ir.Operation) -> None:
        self.mark(op, DEAD)

    def drop_frees(self, storage: Storage) -> None:
        for free in storage.frees:
            self.mark_dead(free.node.op)

    def take_over_frees(self, storage: Storage) -> None:
        """Drop the frees of `storage`, and have the pass "plan frees" put one where it dies."""
        if storage.frees:
            self.drop_frees(storage)
            promise_free(storage.view.value)
        storage.frees = []

    def drop_allocation(self, storage: Storage) -> None:
        """Mark a temporary that nothing reads or writes any more, and its frees."""
        self.drop_frees(storage)
        self.recheck(view.value for each in storage.family() for view in each.view.descendants())
        self.mark(storage.view.value.owner.operation, UNUSED)
        self.answer(storage.queries)

    def answer(self, queries: Iterable[Query]) -> None:
        """Compute what these `dim` ops ask, without their buffer."""
        for node, size in queries:
            self.replace(node.op, Emitter(Builder.before(node.op)).value(size))

    def place(self, allocation: ir.Value, home: ir.Value) -> None:
        """Have the patterns replace `allocation` by `home`, through a copy made for the purpose."""
        self.mark(Builder.after(allocation.owner.operation).copy(home, allocation), PLACE)

    def recheck(self, values: Iterable[ir.Value]) -> None:
        """Have the next sweep look at these values, which may have lost their last use."""
        self._maybe_unused.update(dict.fromkeys(values))

    def forget(self, values: Iterable[ir.Value]) -> None:
        """Keep the next sweep away from these values, which are about to be erased."""
        for value in values:
            self._maybe_unused.pop(value, None)

    def replace(self, op: ir.Operation, value: ir.Value) -> None:
        """Erase an op that has one result."""
        op.result.replace_all_uses_with(value)
        self.forget([op.result])
        self.recheck([value, *op.operands])
        op.erase()

    def erase(self, op: ir.Operation) -> None:
        """Erase an op whose results are unused. The next sweep looks at all that it used."""
        ops = nested_ops(op)
        inner = [
            v
            for each in ops
            for v in (*each.results, *(a for b in blocks_of(each) for a in b.arguments))
        ]
        self.recheck(value for each in ops for value in each.operands)
        self.forget(inner)
        op.erase()

    def stand_in(self, type_: ir.Type, user: ir.Operation) -> ir.Value:
        """A placeholder operand for `user`, which only has to verify until PDLL erases it."""
        placeholder = Builder.before(user).placeholder(type_)
        self.mark(placeholder, UNUSED)
        return placeholder.result

    def release(self, value: ir.Value) -> None:
        """Keep the marked users of `value` valid when it moves below them, or goes."""
        for user, number in uses_of(value):
            if is_dead(user):
                user.operands[number] = self.stand_in(value.type, user)
            elif (allocation := placed_by(user)) is not None:
                user.move_after(allocation.owner.operation)

    def give_type(self, value: ir.Value, type_: ir.Type) -> ir.Value:
        """Retype a view, or an allocation that is to be replaced. That lets go of its sizes."""
        op = value.owner.operation
        sizes, symbols = type_.shape.count(DYNAMIC), type_.affine_map.n_symbols
        if op.name not in ALLOCATIONS or not (sizes or symbols or len(op.operands)):
            value.set_type(type_)
            return value
        unknown = self.stand_in(ir.IndexType.get(), op)
        new = Builder.before(op).alloc(type_, [unknown] * sizes, [unknown] * symbols, name=op.name)
        if PLACED in op.attributes:
            annotate(new.owner.operation, PLACED)
        self.replace(op, new)
        return new

    def sweep(self, changed: Iterable[ir.Operation] = ()) -> None:
        """Erase what is unused. Mark the loops and branches left empty, also among `changed`."""
        holders = list(changed)
        self._erase_unused()
        while holders := holders + [op.parent.operation for op in self._marked]:
            self._marked = []
            for holder in {address_of(op): op for op in holders}.values():
                if _is_emptied(holder):
                    self.mark_dead(holder)
            self._erase_unused()
            holders = []

    def _erase_unused(self) -> None:
        while self._maybe_unused:
            value, _ = self._maybe_unused.popitem()
            op = defining_op(value)
            if op is None:
                continue
            if self._is_erasable(op):
                self._erase_if_unused(op)
            elif PLACED in op.attributes:
                self._drop_if_only_placed(op)

    def _erase_if_unused(self, op: ir.Operation) -> None:
        results, uses = list(op.results), []
        for use in (use for result in results for use in result.uses):
            uses.append((use.owner.operation, use.operand_number))
            if not is_dead(uses[-1][0]):
                return
        for user, number in uses:
            user.operands[number] = self.stand_in(user.operands[number].type, user)
        self.forget(results)
        self.recheck(op.operands)
        op.erase()

    def _drop_if_only_placed(self, allocation: ir.Operation) -> None:
        """Mark an allocation unused if its one live user is the copy that places it."""
        users = (use.owner.operation for use in allocation.result.uses)
        live = list(islice((user for user in users if not is_dead(user)), 2))
        if len(live) == 1 and (placed := placed_by(live[0])) and placed == allocation.result:
            del live[0].attributes[next(mark for mark in PLACING if mark in live[0].attributes)]
            self.mark_dead(live[0])
            self.mark(allocation, UNUSED)
