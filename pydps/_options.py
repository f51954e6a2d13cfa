"""The options that Python and the command line share."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any

from pydps._errors import Error

ALLOC_TO_ARG = "alloc-to-arg"
COPY_REMOVAL = "copy-removal"
IN_PLACE = "in-place"
PATTERNS = (ALLOC_TO_ARG, COPY_REMOVAL, IN_PLACE)
REQUIREMENTS = ("no-alloc", "no-copy")
EMIT_FORMS = ("memref", "marked", "tensor")
_CHANGING_SIGNATURES = ("donate", "extern_out_params")
_ON_BUFFERS = (
    "workspace",
    "workspace_spaces",
    "fold_views",
    *_CHANGING_SIGNATURES,
    "require",
    "pdll_late",
)

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Donation:
    function: str | None
    argument: int
    result: int

    @staticmethod
    def parse(text: object) -> Donation:
        if text == "marked":
            return MARKED
        match = re.fullmatch(r"(?:@(.+):)?([0-9]{1,9}):([0-9]{1,9})", str(text))
        if match is None:
            forms = "ARG:RESULT or @function:ARG:RESULT"
            raise Error(f"error: donate takes {forms}, not '{text}'; or else the word marked")
        return Donation(match[1] and match[1].strip('"'), int(match[2]), int(match[3]))

    def __str__(self) -> str:
        prefix = f"@{self.function}:" if self.function else ""
        return f"{prefix}{self.argument}:{self.result}"


# Stands for the donations that the front end has marked. No function has such an argument.
MARKED = Donation(None, -1, -1)


@dataclass(frozen=True)
class Options:
    patterns: tuple[str, ...] = PATTERNS
    fuse_elementwise: bool = False
    fold_views: bool = False
    workspace: bool = False
    workspace_spaces: bool = False
    extern_out_params: bool = False
    identity_layouts: bool = False
    args_may_alias: bool = False
    allow_unregistered_dialect: bool = False
    donate: tuple[Donation, ...] = ()
    require: tuple[str, ...] = ()
    transform: tuple[PathLike, ...] = ()
    pdll: tuple[PathLike, ...] = ()
    pdll_late: tuple[PathLike, ...] = ()
    effects: tuple[PathLike | Mapping[str, Any], ...] = ()
    emit: str = "memref"

    @staticmethod
    def from_keywords(keywords: Mapping[str, Any]) -> Options:
        """Validate what a user passed. `None` stands for an option's default."""
        defaults = {field.name: field.default for field in fields(Options)}
        _choices("option", keywords, tuple(defaults))
        given = {name: value for name, value in keywords.items() if value is not None}
        for name, value in given.items():
            if isinstance(defaults[name], bool) and not isinstance(value, bool):
                raise Error(f"error: {name} takes True or False, not {value!r}")
            if isinstance(defaults[name], tuple):
                given[name] = _as_tuple(name, value)
        if "patterns" in given:
            given["patterns"] = _choices("pattern", given["patterns"], PATTERNS)
        given["require"] = _choices("requirement", given.get("require", ()), REQUIREMENTS)
        given["donate"] = tuple(Donation.parse(text) for text in given.get("donate", ()))
        options = Options(**given)
        options._check_combination()
        return replace(options, workspace=options.workspace or options.workspace_spaces)

    @property
    def is_on_tensors(self) -> bool:
        return self.emit == "tensor"

    def _check_combination(self) -> None:
        if self.emit not in EMIT_FORMS:
            raise Error(f"error: emit takes {', '.join(EMIT_FORMS)}, not {self.emit!r}")
        for name in filter(partial(getattr, self), _ON_BUFFERS):
            flag = name.replace("_", "-")
            if name in _CHANGING_SIGNATURES and ALLOC_TO_ARG not in self.patterns:
                raise Error(
                    f"error: {flag} changes signatures, so it needs the pattern {ALLOC_TO_ARG}"
                )
            if self.is_on_tensors:
                raise Error(f"error: {flag} works on buffers, so it cannot go with emit=tensor")


def _as_tuple(name: str, value: object) -> tuple[Any, ...]:
    if isinstance(value, str | os.PathLike | Mapping):
        return (value,)
    if isinstance(value, Iterable):
        return tuple(value)
    raise Error(f"error: {name} takes a list, not {value!r}")


def _choices(kind: str, given: Iterable[object], known: tuple[str, ...]) -> tuple[str, ...]:
    """The known names among `given`, whose entries may be comma-separated lists."""
    names = [name.strip() for entry in given for name in str(entry).split(",") if name.strip()]
    for name in names:
        if name not in known:
            raise Error(f"error: unknown {kind} '{name}'; choose from {', '.join(known)}")
    return tuple(name for name in known if name in names)
