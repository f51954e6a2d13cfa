"""Views that promise something: that buffers are distinct, or that one holds aligned vectors."""

from __future__ import annotations

from dataclasses import replace

from .buffer_ops import Statement
from .nests import NestWriter
from .writer import commas


class PromisedViewWriter(NestWriter):
    def statement_weights(self) -> dict[Statement, int]:
        return super().statement_weights() | {self.promise_distinct: 5, self.cast_to_vectors: 4}

    def promise_distinct(self) -> None:
        """The promise may hold only because of the copy."""
        source = self.source(self.some_shape())
        target = source if source.writable and self.chance(40) else self.destination(source.shape)
        temporary, is_input = self.allocate(source.shape), self.chance(50)
        if is_input:
            self.copy(source, temporary)
        pair = (temporary, target) if is_input else (source, temporary)
        operands = f"{commas([v.name for v in pair])} : {commas([v.type for v in pair])}"
        names = self.values(f"memref.distinct_objects {operands}", 2)
        read, written = (replace(view, name=n) for view, n in zip(pair, names, strict=True))
        if is_input:
            self.disturb(source)
        self.apply(written, read)
        self.wrote(pair[1])
        if not is_input:
            self.disturb(target)
            self.copy(temporary, target)
        self.use(target)

    def cast_to_vectors(self) -> None:
        source = self.source(self.some_shape())
        *rows, width = shape = source.shape
        if width & (width - 1):  # LLVM would pad each row.
            return
        temporary = self.allocate(shape, shape, aligned=True)
        self.copy(source, temporary)
        outer = rows if self.chance(50) else []
        vector = f"vector<{''.join(f'{size}x' for size in shape[len(outer) :])}{self.element}>"
        type_ = f"memref<{''.join(f'{size}x' for size in outer)}{vector}>"
        cast = self.value(f"vector.type_cast {temporary} to {type_}")
        self.disturb(source)
        old = self.value(f"memref.load {cast}[{self.position(tuple(outer))}] : {type_}")
        new = self.value(f"{self.arithmetic()} {old}, {old} : {vector}")
        self.line(f"memref.store {new}, {cast}[{self.position(tuple(outer))}] : {type_}")
        if self.chance(40):
            self.observe(source)
        self.use(temporary)
