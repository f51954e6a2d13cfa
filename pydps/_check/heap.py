"""Memory that notices misuse: junk when new, poison when freed, guard zones on both sides."""

import ctypes
from collections import deque
from collections.abc import Callable
from enum import Enum
from typing import Any

from pydps._check.hooks import define_hook

MALLOC_ALIGNMENT = 16

# As floats of any width all of these are huge, so that no sum absorbs them. The two junk bytes
# differ in sign and in their lowest bit.
JUNK = (0x7B, 0xFA)
POISON = 0x6D
GUARD = 0xEC

_GUARD_BYTES = 256
_QUARANTINE_BYTES = 128 << 20
# The buffers of tensors are swept once they take the first, and may never take the second.
_SWEPT_FROM_BYTES, _MOST_TEMPORARY_BYTES = 32 << 20, 1 << 30


class Kind(Enum):
    HEAP = 0
    STACK = 1
    TEMPORARY = 2  # It holds a tensor.


class Block:
    def __init__(self, size: int, fill: int, alignment: int, kind: Kind = Kind.HEAP) -> None:
        """The block has that alignment and no more."""
        self.size, self.kind = size, kind
        self.memory = bytearray([GUARD]) * (size + 2 * _GUARD_BYTES + 2 * alignment)
        base = ctypes.addressof(ctypes.c_char.from_buffer(self.memory))
        self.start = _GUARD_BYTES + (alignment - base - _GUARD_BYTES) % (2 * alignment)
        self.address = base + self.start
        self.fill(fill)

    def fill(self, byte: int) -> None:
        ctypes.memset(self.address, byte, self.size)

    def holds_only(self, byte: int) -> bool:
        return self.memory.count(byte, self.start, self.start + self.size) == self.size

    def guards_are_intact(self) -> bool:
        below = self.memory.count(GUARD, 0, self.start)
        above = self.memory.count(GUARD, self.start + self.size)
        return below + above == len(self.memory) - self.size


class Heap:
    """Serves a compiled program's allocations, and records the first fault of each run."""

    def __init__(self) -> None:
        self.on_too_many_temporaries: Callable[[], None] = lambda: None
        self.on_free: Callable[[int, int], None] = lambda address, size: None
        # A tensor keeps its value when the buffer that it was made of is freed.
        self.keeps_freed_values = False
        self.hooks: dict[str, Any] = {
            "_mlir_memref_to_llvm_alloc": ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_int64)(
                self._allocate
            ),
            "_mlir_memref_to_llvm_free": ctypes.CFUNCTYPE(None, ctypes.c_void_p)(self._free),
            **define_hook("expect", self._expect, 2),
            **define_hook("use", lambda _: None, 1),
            **define_hook("claim", self._test_claim, 2),
            **define_hook("enter", lambda: len(self._stack), 0),
            **define_hook("leave", self._leave, 1),
            **define_hook("count_temporaries", lambda: len(self._temporaries), 0),
            **define_hook("keep", lambda address: self._kept.append(address), 1),
            **define_hook("sweep", self._sweep, 1),
        }
        self.reset(JUNK[0])

    def reset(self, junk: int) -> None:
        self.fault: str | None = None
        # The first alignment that the program claimed for an address that does not have it.
        self.false_alignment: int | None = None
        self.live: dict[int, Block] = {}
        self.freed: dict[int, Block] = {}
        self.peak_bytes = self.peak_stack_bytes = self._stack_bytes = 0
        self._stack: list[Block] = []
        self._junk = junk
        self._quarantine: deque[Block] = deque()
        self._temporaries: list[Block] = []
        self._kept: list[int] = []
        self._expected = Kind.HEAP, MALLOC_ALIGNMENT
        self._heap_bytes = self._quarantined_bytes = self._temporary_bytes = 0

    def report(self, fault: str) -> None:
        self.fault = self.fault or fault

    def inspect(self) -> None:
        """Look for damage at the end of a run."""
        for block in self.live.values():
            self._inspect_guards(block)
        for block in self._quarantine:
            self._inspect_poison(block)

    def _expect(self, kind: int, alignment: int) -> None:
        self._expected = Kind(kind), alignment

    def _test_claim(self, address: int, alignment: int) -> None:
        if address % max(alignment, 1):
            self.false_alignment = self.false_alignment or alignment

    def _allocate(self, size: int) -> int | None:
        (kind, alignment), self._expected = self._expected, (Kind.HEAP, MALLOC_ALIGNMENT)
        try:
            if size < 0:
                raise MemoryError
            block = Block(size, self._junk, max(alignment, MALLOC_ALIGNMENT), kind)
        except (MemoryError, OverflowError):
            self.report(f"asks for {size} bytes, which cannot be allocated")
            return None
        self.live[block.address] = block
        if kind is Kind.HEAP:
            self._heap_bytes += size
            self.peak_bytes = max(self.peak_bytes, self._heap_bytes)
        elif kind is Kind.STACK:
            self._stack.append(block)
            self._stack_bytes += size
            self.peak_stack_bytes = max(self.peak_stack_bytes, self._stack_bytes)
        else:
            self._temporaries.append(block)
            self._temporary_bytes += len(block.memory)
            if self._temporary_bytes > _MOST_TEMPORARY_BYTES:
                self.on_too_many_temporaries()
        return block.address

    def _leave(self, depth: int) -> None:
        while len(self._stack) > depth:
            block = self._stack.pop()
            block.fill(self._junk)
            self._stack_bytes -= block.size

    def _sweep(self, earlier: int) -> None:
        """Let go of the temporaries after the first `earlier` ones, but for those to be kept."""
        kept, self._kept = self._kept, []
        if self._temporary_bytes < _SWEPT_FROM_BYTES:
            return
        later, self._temporaries[earlier:] = self._temporaries[earlier:], []
        for block in later:
            if any(0 <= address - block.address <= block.size for address in kept):
                self._temporaries.append(block)
            else:
                self._inspect_guards(block)
                self._temporary_bytes -= len(block.memory)
                self.live.pop(block.address, None)

    def _free(self, address: int | None) -> None:
        if address is None:
            return
        block = self.live.get(address)
        if address in self.freed:
            self.report(f"frees an allocation of {self.freed[address].size} bytes twice")
        elif block is None or block.kind is Kind.STACK:
            self.report("frees memory that is not a heap allocation of its own")
        else:
            self._heap_bytes -= block.size if block.kind is Kind.HEAP else 0
            self.on_free(block.address, block.size)
            self._inspect_guards(block)
            self._put_in_quarantine(self.live.pop(address))

    def _put_in_quarantine(self, block: Block) -> None:
        if not self.keeps_freed_values:
            block.fill(POISON)
        self.freed[block.address] = block
        self._quarantine.append(block)
        self._quarantined_bytes += len(block.memory)
        while self._quarantined_bytes > _QUARANTINE_BYTES and len(self._quarantine) > 1:
            oldest = self._quarantine.popleft()
            self._inspect_poison(oldest)
            self._quarantined_bytes -= len(oldest.memory)
            del self.freed[oldest.address]

    def _inspect_guards(self, block: Block) -> None:
        if not block.guards_are_intact():
            self.report(f"writes outside an allocation of {block.size} bytes")

    def _inspect_poison(self, block: Block) -> None:
        if not (self.keeps_freed_values or block.holds_only(POISON)):
            self.report(f"writes to an allocation of {block.size} bytes after freeing it")
