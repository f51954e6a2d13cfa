"""`pydps.compile`."""

import os
import re
from collections.abc import Callable, Mapping
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mlir import ir

from pydps._codegen.build import build
from pydps._codegen.footprints import Footprint
from pydps._codegen.interface import as_identifier
from pydps._codegen.prepare import prepare
from pydps._codegen.targets import Target
from pydps._driver import rewrite
from pydps._emit.files import open_output, would_replace
from pydps._emit.header import render_header
from pydps._errors import Error
from pydps._frontends.source import Source, new_context, read_source
from pydps._mlir.diagnostics import printable
from pydps._options import ALLOC_TO_ARG, Options, PathLike
from pydps._report.values import Report


@dataclass(frozen=True)
class Compiled:
    """The two files, and the memory that they need, in bytes.

    `functions` goes by the names in C. `state_bytes` are those of mutable globals, which take RAM;
    their first values count among `weight_bytes`.
    """

    object: Path
    header: Path
    functions: Mapping[str, Footprint]
    code_bytes: int
    weight_bytes: int
    state_bytes: int
    report: Report

    def __str__(self) -> str:
        lines = []
        for name, each in self.functions.items():
            parts = {
                part: getattr(each, part) for part in ("inputs", "outputs", "workspace", "stack")
            }
            parts |= {"state": self.state_bytes} if self.state_bytes else {}
            lines += _table(f"RAM for {name}", parts)
        return "\n".join(
            lines + _table("Flash", {"code": self.code_bytes, "weights": self.weight_bytes})
        )


def _table(title: str, parts: Mapping[str, int | None]) -> list[str]:
    total = None if None in parts.values() else sum(size or 0 for size in parts.values())
    rows = {**parts, "total": total}
    shown = {name: "dynamic" if size is None else f"{size:,}" for name, size in rows.items()}
    return [f"{title}, in bytes", *(f"  {name:<10}{size:>13}" for name, size in shown.items())]


def compile(
    program: Any,
    output: PathLike,
    *,
    name: str | None = None,
    target: str | None = None,
    cpu: str | None = None,
    float_abi: str | None = None,
    progress: Callable[[str], None] | None = None,
    **options: Any,
) -> Compiled:
    """Write `name`.o and `name`.h into the directory `output`, both or neither.

    `program` is whatever `pydps.optimize` takes or gives, and the options are its own. `name`
    defaults to the stem of the file, and `target` to this machine. Raises `pydps.Error`.
    """
    tell = progress or (lambda stage: None)
    chosen, chosen_target = _for_an_object(options), Target.named(target, cpu, float_abi)
    if name is not None and not re.fullmatch("[A-Za-z_][A-Za-z0-9_]*", str(name)):
        raise Error(printable(f"error: name takes a C identifier, not {name!r}"))
    source = read_source(getattr(program, "ir", program))
    name = name or _name_after(source)
    paths = [Path(output, f"{name}.{suffix}") for suffix in "oh"]
    for path in paths:
        if would_replace(str(path), source.name):
            raise Error(
                printable(f"{path}: error: this would replace the input; choose another name")
            )
    module = source.parse(new_context(chosen.allow_unregistered_dialect))
    prepare(module.operation)
    report, _ = rewrite(
        module.operation,
        chosen,
        source,
        watcher=lambda stage: nullcontext(tell(stage)),
        progress=tell,
    )
    with module.context, ir.Location.unknown():
        built = build(module.operation, name, chosen_target, chosen, source, tell)
        header = render_header(built, name, chosen_target, source, chosen.args_may_alias)
    _write_all(dict(zip(paths, (built.object.content, header.encode()), strict=True)))
    sections = built.object.sections
    return Compiled(
        object=paths[0],
        header=paths[1],
        functions={each.name: built.footprints[each.symbol] for each in built.exports},
        code_bytes=sections["code"],
        weight_bytes=sections["weights"] + sections["data"],
        state_bytes=sections["data"] + sections["zeros"],
        report=report,
    )


def _for_an_object(keywords: Mapping[str, Any]) -> Options:
    options = Options.from_keywords(keywords)
    if options.emit != "memref" or ALLOC_TO_ARG not in options.patterns:
        raise Error(f"error: compile takes no emit, and needs the pattern {ALLOC_TO_ARG}")
    required = tuple(sorted({"no-alloc", *options.require}))
    options = replace(options, workspace=True, require=required)
    # With a schedule, the workspace is the one that `pydps-opt` gives for the same flags.
    return (
        options
        if options.is_scheduled
        else replace(options, fuse_elementwise=True, fold_views=True, for_speed=True)
    )


def _name_after(source: Source) -> str:
    stem = "" if source.name.startswith("<") else as_identifier(Path(source.name).stem)
    return stem if stem[:1].isalpha() else f"model_{stem}".rstrip("_")


def _write_all(contents: Mapping[Path, bytes]) -> None:
    """No file takes its place until all have been written."""
    folder = next(iter(contents)).parent
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise Error(f"{folder}: error: cannot make the directory: {error.strerror}") from None
    with ExitStack() as drafts:
        for path, content in contents.items():
            stream = drafts.enter_context(open_output(str(path)))
            stream.write(content)
            stream.flush()
