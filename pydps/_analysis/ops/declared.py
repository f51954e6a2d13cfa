"""Effects that users declare for their own ops and for external functions."""

import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydps._analysis.ops.effects import OVERWRITE, READ, USE, WRITE, Effects
from pydps._errors import Error
from pydps._frontends.source import read_bytes
from pydps._options import PathLike

FORMAT_VERSION = 1

_OPERAND_KEYS = {"reads": READ, "writes": WRITE, "overwrites": OVERWRITE, "views": USE}
_SWITCHES = {"any_layout": False, "needs_alignment": True}


@dataclass
class Declared:
    ops: dict[str, Effects] = field(default_factory=dict)
    functions: dict[str, Effects] = field(default_factory=dict)


def read_declared(sources: Iterable[PathLike | Mapping[str, Any]]) -> Declared:
    """Read effects from TOML files, or from mappings of the same form. Later ones win."""
    declared = Declared()
    for source in sources:
        name = "effects" if isinstance(source, Mapping) else _file_name(source)
        try:
            _add(declared, source if isinstance(source, Mapping) else _load(name))
        except OSError as error:
            raise Error(f"{name}: error: cannot read the effects: {error.strerror}") from None
        except ValueError as error:
            raise Error(f"{name}: error: {error}") from None
    return declared


def _file_name(source: object) -> str:
    if not isinstance(source, str | os.PathLike):
        raise Error(f"error: effects takes paths or mappings, not {source!r}")
    return str(os.fspath(source))


def _load(path: str) -> Mapping[str, Any]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib
    with open(path, "rb") as stream:
        return tomllib.loads((read_bytes(path, stream.read()).content or b"").decode())


def _add(declared: Declared, document: Mapping[str, Any]) -> None:
    _check_keys("the top level", document, ("version", "ops", "functions"))
    if document.get("version", FORMAT_VERSION) != FORMAT_VERSION:
        raise ValueError(f"this pydps reads version {FORMAT_VERSION}, not {document['version']!r}")
    for section, table in (("ops", declared.ops), ("functions", declared.functions)):
        entries = document.get(section, {})
        if not isinstance(entries, Mapping):
            raise ValueError(f"'{section}' must be a table")
        for name, entry in entries.items():
            where = f'[{section}."{name}"]'
            table[str(name).removeprefix("@")] = _effects(where, entry)
            if section == "functions" and entry.get("any_layout"):
                raise ValueError(
                    f"any_layout in {where}: a function takes the types that it declares"
                )


def _effects(where: str, entry: Any) -> Effects:
    _check_keys(where, entry, (*_OPERAND_KEYS, *_SWITCHES))
    operands: dict[int, int] = {}
    for key, effect in _OPERAND_KEYS.items():
        numbers = entry.get(key, [])
        if not isinstance(numbers, list | tuple) or not all(
            type(n) is int and n >= 0 for n in numbers
        ):
            raise ValueError(f"'{key}' in {where} must be a list of operand numbers, from 0")
        for number in numbers:
            operands[number] = operands.get(number, USE) | effect
    any_layout, needs_alignment = (entry.get(key, default) for key, default in _SWITCHES.items())
    if not (isinstance(any_layout, bool) and isinstance(needs_alignment, bool)):
        raise ValueError(f"{' and '.join(_SWITCHES)} in {where} must be true or false")
    views = tuple(entry.get("views", ()))
    # A view's type is tied to its source's in a way that pydps cannot know.
    return Effects(operands, None, views, any_layout and not views, needs_alignment, may_stop=True)


def _check_keys(where: str, table: Any, known: tuple[str, ...]) -> None:
    if not isinstance(table, Mapping):
        raise ValueError(f"{where} must be a table")
    for key, value in table.items():
        if key not in known:
            is_dotted = isinstance(value, Mapping) and "version" not in known
            advice = "put a name with dots in quotes" if is_dotted else f"use {', '.join(known)}"
            raise ValueError(f"unknown key '{key}' in {where}; {advice}")
