"""One run of the pipeline: its input, and how its stages are watched and their failures told."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass

from mlir import ir

from pydps._errors import Error, InternalError
from pydps._mlir.transform import ScriptError
from pydps._options import Options
from pydps._source import Source

# Wraps each stage. It gets the stage's name, and the module if the stage changes that.
Watcher = Callable[[str, "ir.Operation | None"], AbstractContextManager[None]]


def unwatched(name: str, module: ir.Operation | None) -> AbstractContextManager[None]:
    return nullcontext()


@dataclass
class Run:
    module: ir.Operation
    options: Options
    source: Source
    watcher: Watcher = unwatched
    # Without it the report has only its notes, which saves a tenth of the time.
    is_reported: bool = True

    @contextmanager
    def surroundings(self) -> Iterator[None]:
        was_collecting = gc.isenabled()
        # A model is many small objects that all stay alive; searching them for garbage is futile.
        gc.disable()
        try:
            with self.module.context, self.module.location:
                yield
        finally:
            if was_collecting:
                gc.enable()

    @contextmanager
    def stage(self, name: str, *, changes_ir: bool = True) -> Iterator[None]:
        with self.watcher(name, self.module if changes_ir else None):
            try:
                yield
            except ScriptError as error:
                raise Error(error.describe(self.source.name)) from None
            except Error:
                raise
            except Exception as error:
                raise InternalError(
                    f"error: pydps failed in the stage '{name}': {error!r}"
                ) from error

    def verify(self) -> None:
        try:
            self.module.verify()
        except ir.MLIRError as error:
            complaint = self.source.describe(error)
            raise InternalError(
                f"{complaint}\nnote: this is a fault in pydps; the input is valid"
            ) from None
