"""What `pydps-opt` does with its flags: read, rewrite, tell, write."""

import os
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any, BinaryIO, NamedTuple

from mlir import ir

from pydps._cli.supervise import BAD_INPUT, announce
from pydps._driver import rewrite
from pydps._emit.files import open_output, would_replace
from pydps._errors import Error, InternalError
from pydps._frontends.source import Source, new_context, read_bytes, read_file
from pydps._options import Options
from pydps._report import text
from pydps._report.values import Report


def read_input(path: str) -> Source:
    return read_bytes("<stdin>", sys.stdin.buffer.read()) if path == "-" else read_file(path)


def tell(message: str) -> None:
    announce("")
    print(message, file=sys.stderr)


class Piece(NamedTuple):
    module: ir.Module
    report: Report
    script: str


class Session:
    def __init__(self, settings: Mapping[str, Any]) -> None:
        self._settings = settings
        self._options = Options.from_keywords(
            {name: settings.get(name) for name in Options.keywords()}
        )
        self._seconds: dict[str, float] = {}

    def run(self) -> int:
        settings = self._settings
        if settings["split_input_file"] and (settings["emit_bytecode"] or settings["json_path"]):
            raise Error("error: --split-input-file cannot go with --emit-bytecode or --json")
        if settings["emit_bytecode"] and self._options.emit == "schedule":
            raise Error("error: a schedule is text, so it cannot go with --emit-bytecode")
        if report_path := settings["json_path"]:
            same = os.path.realpath(report_path) == os.path.realpath(settings["output"] or "-")
            if would_replace(report_path, settings["file"]) or (same and report_path != os.devnull):
                raise Error(f"{report_path}: error: --json needs a file of its own")
        source = read_input(settings["file"])
        pieces = source.split() if settings["split_input_file"] else [source]
        results = [self._rewrite_or_tell(piece) for piece in pieces]
        # As in mlir-opt, a bad piece does not hide the good ones. But no file is half written.
        if all(results) or (len(pieces) > 1 and settings["output"] in (None, "-")):
            self._write(results)
        if settings["mlir_timing"]:
            tell(self._timing())
        return 0 if all(results) else BAD_INPUT

    def rewrite(self, source: Source) -> Piece:
        with self._watch("parse"):
            module = source.parse(new_context(self._options.allow_unregistered_dialect))
        asks = (
            self._settings.get(name, True) for name in ("explain", "stats", "json_path", "require")
        )

        def dump(name: str) -> None:
            if self._settings.get("mlir_print_ir_after_all"):
                tell(f"// -----// IR Dump After {name} //----- //\n{module}")

        report, script = rewrite(
            module.operation,
            self._options,
            source,
            is_reported=any(asks),
            watcher=self._watch,
            on_change=dump,
            progress=announce,
        )
        for note in text.notes(report):
            tell(note)
        return Piece(module, report, script)

    def _rewrite_or_tell(self, source: Source) -> Piece | None:
        try:
            piece = self.rewrite(source)
        except InternalError:
            raise
        except Error as error:
            tell(str(error))
            return None
        if explain := self._settings["explain"]:
            for remark in text.explanations(
                piece.report, source.line_at, with_removed=explain == "all"
            ):
                tell(remark)
        if self._settings["stats"]:
            tell(text.stats_table(piece.report))
        return piece

    def _write(self, results: list[Piece | None]) -> None:
        settings = self._settings
        with self._watch("print"), ExitStack() as outputs:
            announce("" if settings["output"] in (None, "-") else "print")
            # Both are opened first, so that neither is replaced if one cannot be.
            stream = outputs.enter_context(open_output(settings["output"]))
            if settings["json_path"] and results[0]:
                json_stream = outputs.enter_context(open_output(settings["json_path"]))
                json_stream.write(results[0].report.to_json().encode())
            for number, result in enumerate(results):
                stream.write(b"\n// -----\n" if number else b"")
                if result and self._options.emit == "schedule":
                    stream.write(result.script.encode())
                elif result:
                    self._print(result.module.operation, stream)

    def _print(self, module: ir.Operation, stream: BinaryIO) -> None:
        if self._settings["emit_bytecode"]:
            module.write_bytecode(stream)
            return
        module.print(
            file=stream,
            binary=True,
            assume_verified=True,
            enable_debug_info=self._settings["mlir_print_debuginfo"],
            print_generic_op_form=self._settings["mlir_print_op_generic"],
        )
        stream.write(b"\n")

    @contextmanager
    def _watch(self, name: str) -> Iterator[None]:
        announce(name)
        start = time.perf_counter()
        yield
        self._seconds[name] = self._seconds.get(name, 0.0) + time.perf_counter() - start

    def _timing(self) -> str:
        total = sum(self._seconds.values())
        rows = [*self._seconds.items(), ("Total", total)]
        lines = [
            f"{seconds:10.4f} ({100 * seconds / total:5.1f}%)  {name}" for name, seconds in rows
        ]
        return "\n".join(["Execution time report", "  ----Wall Time----  ----Name----", *lines])
