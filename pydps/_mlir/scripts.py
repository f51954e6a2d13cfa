"""The text of each stage's transform script. A command has another process prepare them."""

import marshal
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from pydps._processes import fork


class Script(NamedTuple):
    """The sequence `@stage` of the template of that name, and the template's variables."""

    stage: str
    tosa: bool = False
    patterns: tuple[str, ...] = ()
    # The type of each global tensor, with that of its buffer.
    global_types: tuple[tuple[str, str], ...] = ()


_PATTERN_TEMPLATES = {
    "apply_marked": "all",
    "lower_globals": "global_tensors",
    "respell_by_patterns": "respell",
}


_texts: dict[tuple[object, ...], str] = {}
_arriving: list[Iterator[tuple[tuple[object, ...], str]]] = []


def text_of(script: Script) -> str:
    for arriving in _arriving:
        while script not in _texts and (entry := next(arriving, None)):
            _texts[entry[0]] = entry[1]
    if script not in _texts:
        _texts[script] = _render(script)
    return _texts[script]


def _render(script: Script) -> str:
    # Imported here, since `--help` must not load MLIR.
    from pydps._mlir.pdll import compile_pdll
    from pydps._mlir.templates import render

    variables, name = script._asdict(), _PATTERN_TEMPLATES.get(script.stage)
    pdl = name and compile_pdll(render(f"patterns/{name}.pdll.j2", **variables))
    return render("transform_scripts/stage.mlir.j2", pdl=pdl, **variables)


def prepare_in_background(scripts: Iterable[Script]) -> None:
    """Render scripts in a child process: Jinja and mlir-pdll take a third of a short run."""
    reading, writing = os.pipe()
    if fork() == 0:
        try:
            os.close(reading)
            with open(writing, "wb") as pipe:
                for script in scripts:
                    marshal.dump((tuple(script), _render(script)), pipe)
                    pipe.flush()
        finally:
            os._exit(0)
    os.close(writing)
    _arriving.append(_entries(reading))


def _entries(descriptor: int) -> Iterator[tuple[tuple[object, ...], str]]:
    with open(descriptor, "rb") as pipe, suppress(EOFError):
        while True:
            yield marshal.load(pipe)
