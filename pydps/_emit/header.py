"""The C header of a compiled object."""

import json
from functools import partial
from pathlib import Path

import jinja2
import numpy as np

from pydps._codegen.build import Build
from pydps._codegen.interface import Buffer, Export
from pydps._codegen.targets import Target
from pydps._convention import LENT
from pydps._frontends.source import Source
from pydps._frontends.tflite import StoredModel, StoredTensor
from pydps._mlir.ops import DYNAMIC
from pydps._version import __version__

# With these, text could end a comment, start one, or spell a trigraph.
_ESCAPES = str.maketrans({"*": "\\u002a", "?": "\\u003f"})


def render_header(
    build: Build, name: str, target: Target, source: Source, args_may_alias: bool
) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["quoted"] = _quoted
    return environment.get_template("header.h.j2").render(
        build=build,
        name=name,
        target=target,
        source=Path(source.name).name,
        version=__version__,
        args_may_alias=args_may_alias,
        has_state=build.object.sections["data"] + build.object.sections["zeros"] > 0,
        describe=partial(_describe, source.model),
    )


def _quoted(text: str) -> str:
    """One line of ASCII that is safe inside a comment."""
    return json.dumps(text).translate(_ESCAPES)


def _describe(model: StoredModel | None, export: Export, buffer: Buffer) -> str:
    sizes = ("?" if size == DYNAMIC else str(size) for size in buffer.type.shape)
    parts = ["x".join([*sizes, str(buffer.type.element_type)]), f"aligned to {buffer.alignment}"]
    stored = _stored(model, export, buffer)
    if label := stored.name if stored else buffer.label:
        parts.append(f"named {_quoted(label)}")
    if stored and len(stored.scales) == len(stored.zero_points) == 1:
        parts.append(f"scale {np.float32(stored.scales[0])!s}, zero point {stored.zero_points[0]}")
    if not buffer.is_out_param:
        parts += [f"holds result {number} afterwards" for number in buffer.parameter.results_held]
    if LENT in buffer.parameter.tags and not buffer.parameter.results_held:
        parts.append("holds nothing of use afterwards")
    return ", ".join(parts)


def _stored(model: StoredModel | None, export: Export, buffer: Buffer) -> StoredTensor | None:
    if model is None or model.function != export.symbol:
        return None
    names = {f"arg{number}": each for number, each in enumerate(model.inputs)}
    names |= {f"result{number}": each for number, each in enumerate(model.outputs)}
    return names.get(buffer.name)
