"""Runs DMA transfers so that any use of their memory before the wait shows.

A transfer may move its data at any time between its start and its wait. So the target holds junk
for that long, and the source, the target and the tag must come to the wait unchanged.
"""

import ctypes
from typing import NamedTuple

from mlir import ir

from pydps._check.editing import at
from pydps._check.hooks import address_of, call_hook, define_hook, element_bytes
from pydps._check.races import Races
from pydps._check.symbols import nested_ops
from pydps._check.verdicts import CannotRun


class _Span(NamedTuple):
    address: int
    size: int

    def read(self) -> bytes:
        return ctypes.string_at(self.address, self.size)


class _Op(NamedTuple):
    description: str
    element_bytes: int
    tag_bytes: int
    has_strided_target: bool


class _Transfer(NamedTuple):
    op: _Op
    tag: _Span
    # The source and the target of each contiguous part.
    chunks: list[tuple[_Span, _Span]]
    # What each span must still hold at the wait.
    expected: dict[_Span, bytes]


class Transfers:
    """Without `races` to report to, a transfer is over as soon as it starts."""

    def __init__(self, races: Races | None) -> None:
        self.hooks = define_hook("dma_start", self._start, 7) | define_hook(
            "dma_wait", self._wait, 1
        )
        self._races = races
        self._ops: list[_Op] = []
        self.reset(0)

    def reset(self, junk: int) -> None:
        self._junk = junk
        self._pending: list[_Transfer] = []

    def lower(self, module: ir.Module) -> bool:
        """Turn each start and wait into a call, and tell if there was one."""
        ops = [op for name, op in nested_ops(module.operation) if name.startswith("memref.dma_")]
        for op in ops:
            where, operands = ir.InsertionPoint(op), list(op.operands)
            if op.name == "memref.dma_start":
                self._lower_start(op, operands, where)
            else:
                call_hook("dma_wait", where, _take_element(op, operands, where)[1])
            op.erase()
        return bool(ops)

    def _lower_start(
        self, op: ir.Operation, operands: list[ir.Value], where: ir.InsertionPoint
    ) -> None:
        source_type, source = _take_element(op, operands, where)
        target_type, target = _take_element(op, operands, where)
        count = operands.pop(0)
        tag_type, tag = _take_element(op, operands, where)
        stride, per_stride = operands or (count, count)
        call_hook(
            "dma_start", where, len(self._ops), source, target, tag, count, stride, per_stride
        )
        self._ops.append(
            _Op(
                f"the DMA{at(op.location)} and the code that runs beside it",
                element_bytes(source_type) or 0,
                element_bytes(tag_type) or 0,
                # The stride is for the slower memory, whose space has the lower number.
                has_strided_target=_space(target_type) < _space(source_type),
            )
        )

    def finish(self) -> None:
        """End a run. What nobody has waited for is left to the caller, who waits now."""
        while self._pending:
            self._complete(self._pending.pop(0))

    def _start(
        self, number: int, source: int, target: int, tag: int, count: int, stride: int, chunk: int
    ) -> None:
        op, chunks = self._ops[number], []
        for done in range(0, count, chunk) if chunk > 0 else ():
            dense, spread = done * op.element_bytes, done // chunk * stride * op.element_bytes
            origin, goal = (dense, spread) if op.has_strided_target else (spread, dense)
            size = min(chunk, count - done) * op.element_bytes
            chunks.append((_Span(source + origin, size), _Span(target + goal, size)))
        transfer = _Transfer(op, _Span(tag, op.tag_bytes), chunks, {})
        if self._races is None:
            self._complete(transfer)
            return
        for span in (transfer.tag, *(origin for origin, _ in chunks)):
            transfer.expected[span] = span.read()
            self._races.touch(*span, is_write=False)
        for _, span in chunks:
            ctypes.memset(span.address, self._junk, span.size)
            transfer.expected.setdefault(span, span.read())
            self._races.touch(*span, is_write=True)
        self._pending.append(transfer)

    def _wait(self, tag: int) -> None:
        awaited = [each for each in self._pending if each.tag.address == tag]
        self._pending = [each for each in self._pending if each.tag.address != tag]
        for transfer in awaited:
            self._complete(transfer)

    def _complete(self, transfer: _Transfer) -> None:
        if self._races and any(span.read() != held for span, held in transfer.expected.items()):
            self._races.found = self._races.found or transfer.op.description
        for source, target in transfer.chunks:
            ctypes.memmove(target.address, source.address, source.size)


def _take_element(
    op: ir.Operation, operands: list[ir.Value], where: ir.InsertionPoint
) -> tuple[ir.MemRefType, ir.Value]:
    """Take a buffer and its indices off `operands`. Returns its type and the element's address."""
    buffer = operands.pop(0)
    if element_bytes(buffer.type) is None:
        raise CannotRun(f"the DMA{at(op.location)} cannot be run on a {buffer.type}")
    indices = [operands.pop(0) for _ in range(buffer.type.rank)]
    return buffer.type, address_of(buffer, indices, where)


def _space(type_: ir.MemRefType) -> int:
    return int(type_.memory_space.value) if isinstance(type_.memory_space, ir.IntegerAttr) else 0
