"""Marks ops for the PDLL patterns, and clears away what those will leave without a use."""

from __future__ import annotations

from collections.abc import Iterable

from mlir import ir

from pydps._analysis.ledger import Ledger
from pydps._analysis.model import Storage
from pydps._mlir.ops import (
    DYNAMIC,
    Builder,
    address_of,
    after,
    blocks_of,
    defining_op,
    nested_ops,
    ops_in,
    uses_of,
)

TO_ARG = "pydps.to_arg"
TO_TARGET = "pydps.to_target"
PLACE = "pydps.place"
DEAD = "pydps.dead"
UNUSED = "pydps.unused"
_PLACING = (TO_ARG, TO_TARGET, PLACE)

ALLOCATIONS = ("memref.alloc", "memref.alloca")
_FINITE_REGIONS = ("scf.for", "scf.forall", "scf.if", "scf.index_switch", "scf.parallel")
_PURE_OPS = frozenset(
    {
        "affine.apply",
        "affine.max",
        "affine.min",
        "memref.cast",
        "memref.collapse_shape",
        "memref.dim",
        "memref.expand_shape",
        "memref.get_global",
        "memref.reinterpret_cast",
        "memref.reshape",
        "memref.subview",
        "memref.transpose",
        "memref.view",
    }
)


def is_pure(op: ir.Operation) -> bool:
    name = op.name
    return name in _PURE_OPS or (name.startswith(("arith.", "index.")) and len(op.results) == 1)


def strip_marks(module: ir.Operation) -> None:
    for op in nested_ops(module):
        attributes = op.attributes
        for mark in (*_PLACING, DEAD, UNUSED):
            if mark in attributes:
                del attributes[mark]


def _is_doomed(op: ir.Operation) -> bool:
    return DEAD in op.attributes or UNUSED in op.attributes


def _is_emptied(op: ir.Operation) -> bool:
    if op.name not in _FINITE_REGIONS or len(op.results) or _is_doomed(op):
        return False
    return all(_is_doomed(inner) for block in blocks_of(op) for inner in ops_in(block)[:-1])


class Marks:
    """Call `sweep` after each batch of changes. It may erase any view or scalar op."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self._suspects: dict[ir.Value, None] = {}
        self._retired: list[ir.Operation] = []

    def retire(self, op: ir.Operation, mark: str = DEAD) -> None:
        op.attributes[mark] = ir.UnitAttr.get()
        self.ledger.retired.add(address_of(op))
        self.suspect(op.operands)
        self._retired.append(op)

    def take_over_frees(self, storage: Storage) -> None:
        """The last stage frees it where it then dies."""
        for free in storage.frees:
            self.retire(free.node.op)
            self.ledger.owed_frees.add(storage.view.value)
        storage.frees = []

    def place(self, allocation: ir.Value, home: ir.Value) -> None:
        op = allocation.owner.operation
        self.place_by(Builder(after(op), op.location).copy(home, allocation), allocation, PLACE)

    def place_by(self, copy: ir.Operation, allocation: ir.Value, mark: str) -> None:
        self.retire(copy, mark)
        self.ledger.placed[allocation] = copy

    def suspect(self, values: Iterable[ir.Value]) -> None:
        """These may have lost their last use."""
        self._suspects.update(dict.fromkeys(values))

    def forget(self, values: Iterable[ir.Value]) -> None:
        """These are about to be erased."""
        for value in values:
            self._suspects.pop(value, None)

    def replace(self, op: ir.Operation, value: ir.Value) -> None:
        """Erase an op that has one result."""
        op.result.replace_all_uses_with(value)
        self.forget([op.result])
        self.suspect([value, *op.operands])
        op.erase()

    def stand_in(self, type_: ir.Type, user: ir.Operation) -> ir.Value:
        """An operand for an op that only has to verify until PDLL erases it."""
        placeholder = Builder.before(user).placeholder(type_)
        self.retire(placeholder, UNUSED)
        return placeholder.result

    def release(self, value: ir.Value) -> None:
        """`value` has moved, so the retired ops that use it may now come before it."""
        for user, number in uses_of(value):
            if _is_doomed(user):
                user.operands[number] = self.stand_in(value.type, user)
            elif any(mark in user.attributes for mark in _PLACING):
                allocation = user.operands[1 if PLACE in user.attributes else 0]
                user.move_after(allocation.owner.operation)

    def give_type(self, value: ir.Value, type_: ir.Type) -> ir.Value:
        """Retype a view, or an allocation that is to be replaced. That lets go of its sizes."""
        op, ledger = value.owner.operation, self.ledger
        sizes, symbols = type_.shape.count(DYNAMIC), type_.affine_map.n_symbols
        if op.name not in ALLOCATIONS or not (sizes or symbols or len(op.operands)):
            value.set_type(type_)
            return value
        unknown = self.stand_in(ir.IndexType.get(), op)
        new = Builder.before(op).alloc(type_, [unknown] * sizes, [unknown] * symbols, name=op.name)
        if value in ledger.placed:
            ledger.placed[new] = ledger.placed.pop(value)
        ledger.introduced.discard(address_of(op))
        ledger.owed_frees.discard(value)
        self.replace(op, new)
        return new

    def sweep(self, changed: Iterable[ir.Operation] = ()) -> None:
        """`changed` are further loops and branches that may have nothing left to do."""
        holders = list(changed)
        self._erase_unused()
        while holders := holders + [op.parent.operation for op in self._retired]:
            self._retired = []
            for holder in {address_of(op): op for op in holders}.values():
                if _is_emptied(holder):
                    self.retire(holder)
            self._erase_unused()
            holders = []

    def _erase_unused(self) -> None:
        while self._suspects:
            value, _ = self._suspects.popitem()
            op = defining_op(value)
            if op is None:
                continue
            if value in self.ledger.placed:
                self._drop_if_unused(op)
            elif is_pure(op) and all(_is_doomed(use.owner.operation) for use in value.uses):
                self.release(value)
                self.suspect(op.operands)
                op.erase()

    def _drop_if_unused(self, allocation: ir.Operation) -> None:
        copy = self.ledger.placed[allocation.result]
        users = (use.owner.operation for use in allocation.result.uses)
        if all(user == copy or _is_doomed(user) for user in users):
            del self.ledger.placed[allocation.result]
            for mark in _PLACING:
                if mark in copy.attributes:
                    del copy.attributes[mark]
            self.retire(copy)
            self.retire(allocation, UNUSED)
