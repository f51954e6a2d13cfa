"""Finds memory that two parallel iterations share, or a task and the code that runs beside it.

They run one after another. Meanwhile the program reports where each begins, and what it touches.
"""

import math
from collections import Counter
from dataclasses import dataclass, field
from enum import IntEnum

from mlir import ir

from pydps._check.editing import at, create
from pydps._check.hooks import address_of, call_hook, define_hook, element_bytes
from pydps._check.symbols import nested_ops
from pydps._mlir.building import after

# Which operand is the buffer. Its indices follow it.
BUFFER_OPERANDS = {
    "memref.load": 0,
    "memref.store": 1,
    "vector.load": 0,
    "vector.store": 1,
    "vector.transfer_read": 0,
    "vector.transfer_write": 1,
}
_PARALLEL_LOOPS = ("affine.parallel", "scf.forall", "scf.parallel")

# How many accesses are watched in one run.
_PER_LOOP, _PER_ITERATION = 50_000, 10_000
_BYTES_PER_FREE = 4096


class Event(IntEnum):
    FORK = 0
    JOIN = 1
    NEXT = 2  # Another iteration begins, or the task has ended.
    READ = 3
    WRITE = 4


class _Detail(IntEnum):
    FORKS = 0
    ITERATIONS = 1
    ACCESSES = 2


@dataclass
class _Fork:
    """A parallel loop or a task that has begun. The sets hold the addresses of bytes."""

    number: int
    accesses: int = 0
    touched: set[int] = field(default_factory=set)
    written: set[int] = field(default_factory=set)
    touched_by_others: set[int] = field(default_factory=set)
    written_by_others: set[int] = field(default_factory=set)


class Races:
    def __init__(self) -> None:
        self.hooks = define_hook("observe", self._observe, 3)
        self._descriptions: list[str] = []
        self.reset()

    def reset(self) -> None:
        self.found: str | None = None
        self.was_cut_short = False
        self._forks: list[_Fork] = []
        self._spent: Counter[int] = Counter()

    def fork(self, description: str, where: ir.InsertionPoint) -> int:
        """Have the program report a new loop or task. Returns the number that stands for it."""
        self._descriptions.append(description)
        report(Event.FORK, where, len(self._descriptions) - 1)
        return len(self._descriptions) - 1

    def watch_loops(self, module: ir.Module) -> None:
        """Report each parallel iteration. This comes before the lowering to sequential loops."""
        ops = nested_ops(module.operation)
        for op in (op for name, op in ops if name in _PARALLEL_LOOPS):
            description = f"two iterations of the '{op.name}'{at(op.location)}"
            number = self.fork(description, ir.InsertionPoint(op))
            report(Event.NEXT, ir.InsertionPoint.at_block_begin(op.regions[0].blocks[0]), number)
            report(Event.JOIN, after(op), number)
        for name, op in ops if self._descriptions else ():
            if name == "memref.copy" and all(element_bytes(v.type) for v in op.operands):
                _copy_by_elements(op)

    def watch_accesses(self, module: ir.Module) -> None:
        """Report each load and store. After the lowering, no other access is left."""
        for name, op in nested_ops(module.operation) if self._descriptions else ():
            if name in BUFFER_OPERANDS:
                _report_access(op, BUFFER_OPERANDS[name])

    def finish(self) -> None:
        """End a run. A task that nobody has waited for counts as running beside the caller."""
        for fork in self._forks:
            if fork.written_by_others:
                self.found = self.found or self._descriptions[fork.number]

    def freed(self, address: int, size: int) -> None:
        if self._forks:
            self._access(range(address, address + min(size, _BYTES_PER_FREE)), is_write=True)

    def touch(self, address: int, size: int, *, is_write: bool) -> None:
        """Count an access that the checker makes for the program."""
        if self._wanted_detail() == _Detail.ACCESSES:
            self._access(range(address, address + size), is_write=is_write)

    def _observe(self, event: int, subject: int, size: int) -> int:
        if event == Event.FORK:
            self._forks.append(_Fork(subject))
        elif event >= Event.READ:
            self._access(range(subject, subject + size), is_write=event == Event.WRITE)
        elif fork := next((each for each in reversed(self._forks) if each.number == subject), None):
            fork.touched_by_others |= fork.touched
            fork.written_by_others |= fork.written
            fork.touched, fork.written, fork.accesses = set(), set(), 0
            if event == Event.JOIN:
                self._forks = [each for each in self._forks if each is not fork]
        return self._wanted_detail()

    def _access(self, cells: range, *, is_write: bool) -> None:
        for fork in self._forks:
            if not (fork.touched_by_others if is_write else fork.written_by_others).isdisjoint(
                cells
            ):
                self.found = self.found or self._descriptions[fork.number]
            fork.touched.update(cells)
            fork.written.update(cells if is_write else ())
        for outermost in self._forks[:1]:
            outermost.accesses += 1
            self._spent[outermost.number] += 1

    def _wanted_detail(self) -> _Detail:
        if not self._forks:
            return _Detail.FORKS
        has_loop_had_enough = self._spent[self._forks[0].number] >= _PER_LOOP
        if has_loop_had_enough or self._forks[0].accesses >= _PER_ITERATION:
            self.was_cut_short = True
            return _Detail.FORKS if has_loop_had_enough else _Detail.ITERATIONS
        return _Detail.ACCESSES


def report(event: Event, where: ir.InsertionPoint, subject: ir.Value | int, size: int = 0) -> None:
    detail = {Event.FORK: _Detail.FORKS, Event.JOIN: _Detail.FORKS, Event.NEXT: _Detail.ITERATIONS}
    call_hook("event", where, detail.get(event, _Detail.ACCESSES), event, subject, size)


def _copy_by_elements(copy: ir.Operation) -> None:
    attributes = {"operandSegmentSizes": ir.DenseI32ArrayAttr.get([1, 1])}
    element = copy.operands[0].type.element_type
    new = ir.Operation.create(
        "linalg.copy", [], list(copy.operands), attributes, regions=1, ip=ir.InsertionPoint(copy)
    )
    block = new.regions[0].blocks.append(element, element)
    create("linalg.yield", ir.InsertionPoint(block), [block.arguments[0]])
    copy.erase()


def _report_access(op: ir.Operation, number: int) -> None:
    buffer, *indices = list(op.operands)[number:]
    size, value = element_bytes(buffer.type), op.operands[0] if number else op.result
    # The allocas that are left belong to a lowering, and each call has them at the same address.
    is_scratch = getattr(buffer.owner, "name", None) == "memref.alloca"
    if size is None or is_scratch:
        return
    if isinstance(value.type, ir.VectorType) and _is_one_whole_row(op, value.type):
        size *= math.prod(value.type.shape)
    elif isinstance(value.type, ir.VectorType):
        return
    where = ir.InsertionPoint(op)
    report(Event.WRITE if number else Event.READ, where, address_of(buffer, indices, where), size)


def _is_one_whole_row(access: ir.Operation, vector: ir.VectorType) -> bool:
    if "permutation_map" not in access.attributes:
        return bool(vector.rank <= 1)
    order = access.attributes["permutation_map"].value
    return (
        vector.rank == 1
        and not access.attributes["operandSegmentSizes"][3]
        and access.attributes["in_bounds"][0].value
        and order == ir.AffineMap.get_minor_identity(order.n_dims, 1)
    )
