"""Memory that notices misuse: junk when new, poison when freed, guard zones on both sides."""

from __future__ import annotations

import ctypes
from collections import deque
from collections.abc import Callable
from typing import Any, Literal

ALIGNMENT = 64
MARK_HEAP = "__pydps_mark_heap"
MARK_STACK = "__pydps_mark_stack"
MARK_TEMPORARY = "__pydps_mark_temporary"

# As floats of any width all of these are huge, so that no sum absorbs them. The two junk bytes
# differ in sign and in their lowest bit.
JUNK = (0x7B, 0xFA)
POISON = 0x6D
GUARD = 0xEC

_GUARD_BYTES = 256
_QUARANTINE_BYTES = 128 << 20
_TEMPORARY_BYTES = 1 << 30

# Called right after an allocation, to say what kind it is.
_Mark = ctypes.CFUNCTYPE(None, ctypes.c_int64)


class Block:
    def __init__(self, size: int, fill: int, alignment: int = ALIGNMENT) -> None:
        """The block has that alignment and, below the usual one, no more."""
        self.size = size
        self.memory = bytearray([GUARD]) * (size + 2 * _GUARD_BYTES + 2 * alignment)
        base = ctypes.addressof(ctypes.c_char.from_buffer(self.memory))
        self.start = _GUARD_BYTES + (alignment - base - _GUARD_BYTES) % (2 * alignment)
        self.address = base + self.start
        self.kind: Literal["heap", "stack", "temporary"] = "heap"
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
        # Tensor temporaries are never freed, so a long loop can make too many.
        self.on_too_many_temporaries: Callable[[], None] = lambda: None
        self.hooks: dict[str, Any] = {
            "_mlir_memref_to_llvm_alloc": ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_int64)(
                self._allocate
            ),
            "_mlir_memref_to_llvm_free": ctypes.CFUNCTYPE(None, ctypes.c_void_p)(self._free),
            MARK_HEAP: _Mark(lambda _: None),
            MARK_STACK: _Mark(lambda _: self._mark_stack()),
            MARK_TEMPORARY: _Mark(lambda _: self._mark_temporary()),
        }
        self.reset(JUNK[0])

    def reset(self, junk: int) -> None:
        self.fault: str | None = None
        self.live: dict[int, Block] = {}
        self.freed: dict[int, Block] = {}
        self._junk = junk
        self._quarantine: deque[Block] = deque()
        self._newest: Block | None = None
        self._heap_bytes = self._peak_bytes = self._quarantined_bytes = self._temporary_bytes = 0

    @property
    def peak_bytes(self) -> int:
        return max(self._peak_bytes, self._heap_bytes)

    def report(self, fault: str) -> None:
        self.fault = self.fault or fault

    def inspect(self) -> None:
        """Look for damage at the end of a run."""
        for block in self.live.values():
            self._inspect_guards(block)
        for block in self._quarantine:
            self._inspect_poison(block)

    def _allocate(self, size: int) -> int | None:
        # A block counts only now, when it can no longer turn out to be the stack's.
        self._peak_bytes = self.peak_bytes
        try:
            if size < 0:
                raise MemoryError
            self._newest = block = Block(size, self._junk)
        except (MemoryError, OverflowError):
            self.report(f"asks for {size} bytes, which cannot be allocated")
            self._newest = None
            return None
        self.live[block.address] = block
        self._heap_bytes += size
        return block.address

    def _mark_stack(self) -> None:
        if self._newest:
            self._newest.kind = "stack"
            self._heap_bytes -= self._newest.size

    def _mark_temporary(self) -> None:
        if self._newest:
            self._newest.kind = "temporary"
            self._temporary_bytes += len(self._newest.memory)
            if self._temporary_bytes > _TEMPORARY_BYTES:
                self.on_too_many_temporaries()

    def _free(self, address: int | None) -> None:
        if address is None:
            return
        block = self.live.get(address)
        if address in self.freed:
            self.report(f"frees an allocation of {self.freed[address].size} bytes twice")
        elif block is None or block.kind == "stack":
            self.report("frees memory that is not a heap allocation of its own")
        else:
            self._peak_bytes = self.peak_bytes
            self._heap_bytes -= block.size
            self._inspect_guards(block)
            self._put_in_quarantine(self.live.pop(address))

    def _put_in_quarantine(self, block: Block) -> None:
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
        if not block.holds_only(POISON):
            self.report(f"writes to an allocation of {block.size} bytes after freeing it")
