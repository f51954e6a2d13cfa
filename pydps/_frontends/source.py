"""Reads whatever a user brings (text, a file, bytecode, a foreign module) into a module."""

from __future__ import annotations

import io
import json
import mmap
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, BinaryIO

from mlir import ir

from pydps._errors import Error
from pydps._frontends.hints import hint_for
from pydps._frontends.rules import Rejection
from pydps._frontends.tflite import StoredModel, convert, is_tflite
from pydps._mlir.diagnostics import Position, format_diagnostic, position_of
from pydps._options import FixedShape
from pydps._version import MLIR_MAJOR

MAX_BYTES = 16 << 30
MAX_BRACKET_DEPTH = 1000

_BYTECODE = b"ML\xefR"
_BAD_BYTECODE = (
    "the bytecode is cut off, damaged or too new, or has older ops; have the tool that wrote it "
    "print text"
)
_NOT_MLIR = ":1:1: error: this is neither MLIR text nor MLIR bytecode"
# What MLIR calls a source that it parsed from memory.
_UNNAMED = "-"


def new_context(allow_unregistered: bool = False) -> ir.Context:
    context = ir.Context()
    # Threads do not survive a fork, and gain nothing on one function.
    context.enable_multithreading(False)
    context.allow_unregistered_dialects = allow_unregistered
    require_supported_mlir(context)
    return context


def require_supported_mlir(context: ir.Context) -> None:
    # The bindings do not tell their version, so look for what came and went around it.
    older = context.is_registered_operation("linalg.matmul_transpose_b")
    newer = not context.is_registered_operation("amx.tile_load")
    if older or newer:
        raise Error(
            f"error: pydps needs the Python bindings of MLIR {MLIR_MAJOR}, and those at "
            f"{os.path.dirname(ir.__file__)} are {'older' if older else 'newer'}"
        )


@dataclass(frozen=True)
class Source:
    """A program. `content` is None while MLIR can read the file `name` itself, without a copy."""

    name: str
    content: bytes | None = None
    # If the content is the TOSA of a TensorFlow Lite model.
    model: StoredModel | None = None

    @property
    def stored_shapes(self) -> list[FixedShape]:
        if self.model is None:
            return []
        inputs = enumerate(self.model.inputs)
        return [
            FixedShape(self.model.function, n, each.shape) for n, each in inputs if each.is_dynamic
        ]

    def parse(self, context: ir.Context) -> ir.Module:
        self._check_nesting()
        try:
            if self.content is None:
                return ir.Module.parseFile(self.name, context=context)
            return ir.Module.parse(self.content, context=context)
        except ir.MLIRError as error:
            raise Error(self._explain_parse_error(error, context)) from None

    def split(self) -> list[Source]:
        """The pieces between `// -----` lines, each padded to keep its line numbers."""
        if self._is_bytecode:
            return [self]
        with self._open() as stream:
            pieces = re.split(rb"(?m)^// -----[ \t\r]*$", stream.read())
        sources, lines_before = [], 0
        for piece in pieces:
            sources.append(Source(self.name, b"\n" * lines_before + piece))
            lines_before += piece.count(b"\n")
        return sources

    def locate(self, location: ir.Location) -> Position | None:
        position = position_of(location)
        if position is not None and position.file == _UNNAMED:
            return replace(position, file=self.name)
        return position

    def line_at(self, position: Position | None) -> str | None:
        """The text at a position in this source. Locations may name other files: never read."""
        if position is None or position.file != self.name or position.line < 1 or self._is_bytecode:
            return None
        starts = self._line_starts
        with self._open() as stream:
            stream.seek(starts[min(position.line, len(starts)) - 1])
            while (line := stream.readline()) and len(starts) <= position.line:
                starts.append(stream.tell())
                if len(starts) > position.line:
                    break
        return line.decode(errors="replace").rstrip("\r\n") if line else None

    @cached_property
    def _line_starts(self) -> list[int]:
        """The offsets of the lines found so far, so that no line of weights is searched twice."""
        return [0]

    def describe(self, error: ir.MLIRError) -> str:
        """An MLIR error, as mlir-opt would print it."""
        lines = []
        for diagnostic in error.error_diagnostics:
            position = self.locate(diagnostic.location)
            if position is None or position.line == 0:
                lines.append(f"{self.name}: error: {_message(diagnostic)}")
            else:
                line = self.line_at(position)
                lines.append(format_diagnostic(position, "error", _message(diagnostic), line))
            lines += [
                format_diagnostic(self.locate(note.location), "note", _message(note))
                for note in diagnostic.notes
                if not _message(note).startswith(("see current operation", "Available dialects"))
            ]
        return "\n".join(lines) or f"{self.name}: error: {error.message}"

    def _explain_parse_error(self, error: ir.MLIRError, context: ir.Context) -> str:
        with self._open() as stream:
            if not self._is_bytecode and _looks_binary(stream.read(4096)):
                return self.name + _NOT_MLIR
        diagnostics = error.error_diagnostics
        rejection = Rejection(
            message="\n".join(map(_message, diagnostics)),
            text_before=self._text_before(diagnostics[0].location) if diagnostics else "",
            allows_unregistered=context.allow_unregistered_dialects,
            contains=self._contains,
        )
        hint = hint_for(rejection) or (_BAD_BYTECODE if self._is_bytecode else None)
        return self.describe(error) + (f"\nnote: {hint}" if hint else "")

    def _text_before(self, location: ir.Location) -> str:
        position = self.locate(location)
        if position is None or (line := self.line_at(position)) is None:
            return ""
        # MLIR counts columns in bytes, and a line of weights may be very long.
        return line.encode()[: max(position.column - 1, 0)][-200:].decode(errors="ignore")

    def _contains(self, pattern: str) -> bool:
        if self.content is not None:
            return re.search(pattern.encode(), self.content) is not None
        with self._open() as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text:
            return re.search(pattern.encode(), text) is not None

    def _open(self) -> BinaryIO:
        return open(self.name, "rb") if self.content is None else io.BytesIO(self.content)

    @cached_property
    def _is_bytecode(self) -> bool:
        with self._open() as stream:
            return stream.read(len(_BYTECODE)) == _BYTECODE

    def _check_nesting(self) -> None:
        """Refuse brackets that nest so deep that MLIR's parser would overflow its stack."""
        if self._is_bytecode:
            return
        with self._open() as stream:
            if not _may_nest_too_deep(iter(lambda: stream.read(1 << 22), b"")):
                return
            stream.seek(0)
            depth = 0
            for number, line in enumerate(stream, start=1):
                for token in re.finditer(rb'"(?:[^"\\]+|\\.)*"?|//.*|([({\[])|([)}\]])', line):
                    depth += bool(token[1]) - bool(token[2])
                    if depth > MAX_BRACKET_DEPTH:
                        position = Position(self.name, number, token.start() + 1)
                        message = f"brackets nest deeper than the limit of {MAX_BRACKET_DEPTH}"
                        raise Error(format_diagnostic(position, "error", message))


def read_source(program: Any) -> Source:
    """The source of a path, of MLIR text or bytecode, or of a module of any MLIR bindings."""
    if isinstance(program, Source):
        return program
    if isinstance(program, os.PathLike) or (isinstance(program, str) and _names_a_file(program)):
        return read_file(os.fspath(program))
    if isinstance(program, str):
        return read_bytes("<string>", program.encode(errors="replace"))
    if isinstance(program, bytes):
        return read_bytes("<bytes>", program)
    if hasattr(getattr(program, "operation", None), "get_asm"):
        # Another build's objects mean nothing to ours; its text does.
        return Source("<module>", program.operation.get_asm(enable_debug_info=True).encode())
    raise Error(f"error: expected MLIR text, a path or a module, not {type(program).__name__}")


def read_file(path: str) -> Source:
    try:
        with open(path, "rb") as stream:
            if os.fstat(stream.fileno()).st_size > MAX_BYTES:
                raise Error(f"{path}: error: larger than the limit of {MAX_BYTES >> 30} GiB")
            head = stream.read(8)
            is_plain = path.isprintable() and path != _UNNAMED and not is_tflite(path, head)
            if is_plain and os.path.isfile(path) and json.detect_encoding(head) == "utf-8":
                return Source(path)
            return read_bytes(path, head + stream.read())
    except OSError as error:
        raise Error(f"{path}: error: cannot read the input: {error.strerror}") from None


def read_bytes(name: str, content: bytes) -> Source:
    if is_tflite(name, content):
        return Source(name, *convert(name, content))
    encoding = json.detect_encoding(content)  # It tells UTF-8, -16 and -32 apart, in any text.
    try:
        return Source(name, content if encoding == "utf-8" else content.decode(encoding).encode())
    except UnicodeError:
        hint = f"note: this starts as {encoding} text, but is not"
        raise Error(f"{name}{_NOT_MLIR}\n{hint}") from None


def _names_a_file(text: str) -> bool:
    if "\n" in text or not text.strip():
        return False
    return os.path.exists(text) or not re.search(r'[{("=]|^\s*//', text)


def _looks_binary(head: bytes) -> bool:
    return re.search(rb"[\x00-\x08\x0e-\x1a]", head) is not None


def _message(diagnostic: Any) -> str:
    try:
        return str(diagnostic.message)
    except UnicodeError:
        return "unexpected character"


_AS_PARENTHESES = bytes.maketrans(b"{[}]", b"(())")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"(){}[]"))


def _may_nest_too_deep(chunks: Iterator[bytes]) -> bool:
    """Whether the brackets may nest too deep. This also counts those in strings and comments."""
    depth = 0
    for chunk in chunks:
        brackets = chunk.translate(_AS_PARENTHESES, _NOT_BRACKETS)
        for _ in range(16):  # Each round takes off the innermost pairs.
            brackets = brackets.replace(b"()", b"")
        if depth + brackets.count(b"(") + 16 > MAX_BRACKET_DEPTH:
            return True
        depth = max(0, depth + brackets.count(b"(") - brackets.count(b")"))
    return False
