"""The options that Python and the command line share."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from typing import Any

from pydps._errors import Error

ALLOC_TO_ARG = "alloc-to-arg"
COPY_REMOVAL = "copy-removal"
IN_PLACE = "in-place"
PATTERNS = (ALLOC_TO_ARG, COPY_REMOVAL, IN_PLACE)
REQUIREMENTS = ("no-alloc", "no-copy")
EMIT_FORMS = ("memref", "marked", "tensor", "schedule")
_CHANGING_SIGNATURES = ("donate", "extern_out_params")
_ON_BUFFERS = (
    "workspace",
    "workspace_spaces",
    "fold_views",
    *_CHANGING_SIGNATURES,
    "require",
    "pdll_late",
    "minimize_memory",
    "memory_budget",
)
_FUNCTION = r"(?:@(.+):)?"
_UNITS = {"": 1, "B": 1, "KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30}

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Donation:
    function: str | None
    argument: int
    # Without one, the argument is scratch memory once it is dead.
    result: int | None

    @staticmethod
    def parse(text: object) -> Donation:
        if text == "marked":
            return MARKED
        match = re.fullmatch(_FUNCTION + "([0-9]{1,9}):([0-9]{1,9})", str(text))
        if match is None and (lent := re.fullmatch(_FUNCTION + "([0-9]{1,9})", str(text))):
            return Donation(lent[1] and lent[1].strip('"'), int(lent[2]), None)
        if match is None:
            forms = "ARG:RESULT or @function:ARG:RESULT"
            others = "ARG alone, or the word marked"
            raise Error(f"error: donate takes {forms}, not '{text}'; or else {others}")
        return Donation(match[1] and match[1].strip('"'), int(match[2]), int(match[3]))

    def __str__(self) -> str:
        prefix = f"@{self.function}:" if self.function else ""
        return f"{prefix}{self.argument}" + ("" if self.result is None else f":{self.result}")


@dataclass(frozen=True)
class FixedShape:
    function: str | None
    argument: int
    sizes: tuple[int, ...]

    @staticmethod
    def parse(text: object) -> FixedShape:
        sizes = "([0-9]{1,18}(?:x[0-9]{1,18})*)"
        match = re.fullmatch(f"{_FUNCTION}([0-9]{{1,9}})={sizes}", str(text))
        if match is None:
            raise Error(f"error: shape takes ARG=1x96x96x3 or @function:ARG=1x8, not '{text}'")
        name = match[1] and match[1].strip('"')
        return FixedShape(name, int(match[2]), tuple(map(int, match[3].split("x"))))

    def __str__(self) -> str:
        prefix = f"@{self.function}:" if self.function else ""
        return f"{prefix}{self.argument}={'x'.join(map(str, self.sizes))}"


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
    minimize_memory: bool = False
    memory_budget: int | None = None
    shape: tuple[FixedShape, ...] = ()
    donate: tuple[Donation, ...] = ()
    require: tuple[str, ...] = ()
    transform: tuple[PathLike, ...] = ()
    pdll: tuple[PathLike, ...] = ()
    pdll_late: tuple[PathLike, ...] = ()
    effects: tuple[PathLike | Mapping[str, Any], ...] = ()
    emit: str = "memref"
    # No keyword sets this one. Fusion then computes nothing twice, though that would save memory.
    for_speed: bool = field(default=False, metadata={"is_private": True})

    @staticmethod
    def keywords() -> dict[str, Any]:
        """Each with its default."""
        return {each.name: each.default for each in fields(Options) if not each.metadata}

    @staticmethod
    def from_keywords(keywords: Mapping[str, Any]) -> Options:
        """Validate what a user passed. `None` stands for an option's default."""
        defaults = Options.keywords()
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
        given["shape"] = tuple(FixedShape.parse(text) for text in given.get("shape", ()))
        if "memory_budget" in given:
            given["memory_budget"] = _as_bytes(given["memory_budget"])
        options = Options(**given)
        if options.emit == "schedule" and options.memory_budget is None:
            options = replace(options, minimize_memory=True)
        options._check_combination()
        needs_workspace = options.workspace_spaces or options.is_scheduled
        return replace(options, workspace=options.workspace or needs_workspace)

    @property
    def is_scheduled(self) -> bool:
        return self.minimize_memory or self.memory_budget is not None

    def with_default_shapes(self, defaults: Iterable[FixedShape]) -> Options:
        given = {(each.function, each.argument) for each in self.shape}
        added = (
            each
            for each in defaults
            if given.isdisjoint({(None, each.argument), (each.function, each.argument)})
        )
        return replace(self, shape=(*self.shape, *added))

    def once_scheduled(self) -> Options:
        """The options for a program that has been through the passes up to its schedule."""
        done: dict[str, Any] = dict.fromkeys(("shape", "transform", "pdll"), ())
        emit = "memref" if self.emit == "schedule" else self.emit
        return replace(self, minimize_memory=False, memory_budget=None, emit=emit, **done)

    @property
    def is_on_tensors(self) -> bool:
        return self.emit == "tensor"

    def _check_combination(self) -> None:
        if self.emit not in EMIT_FORMS:
            raise Error(f"error: emit takes {', '.join(EMIT_FORMS)}, not {self.emit!r}")
        for name in (n for n in _ON_BUFFERS if getattr(self, n) != getattr(Options, n)):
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


def _as_bytes(size: object) -> int:
    match = re.fullmatch(r"([0-9]{1,18}(?:\.[0-9]{1,9})?) ?([A-Za-z]*)", str(size))
    if match is None or match[2] not in _UNITS or ("." in match[1] and _UNITS[match[2]] == 1):
        raise Error(f"error: memory-budget takes a size such as 65536, 64KiB or 2MiB, not '{size}'")
    return int(Fraction(match[1]) * _UNITS[match[2]])


def _choices(kind: str, given: Iterable[object], known: tuple[str, ...]) -> tuple[str, ...]:
    """The known names among `given`, whose entries may be comma-separated lists."""
    names = [name.strip() for entry in given for name in str(entry).split(",") if name.strip()]
    for name in names:
        if name not in known:
            raise Error(f"error: unknown {kind} '{name}'; choose from {', '.join(known)}")
    return tuple(name for name in known if name in names)
