"""Renders the Jinja templates of `patterns/` and `transform_scripts/`."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import jinja2

_PACKAGE = Path(__file__).resolve().parent.parent


@cache
def _environment() -> jinja2.Environment:
    # Imported here, since a command that is sent its scripts has no need for Jinja.
    import jinja2

    # A wheel carries the templates inside the package; a checkout has them beside it.
    root = _PACKAGE if (_PACKAGE / "patterns").is_dir() else _PACKAGE.parent
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(root),
        extensions=["jinja2.ext.do"],
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def render(template: str, **variables: object) -> str:
    return _environment().get_template(template).render(variables)
