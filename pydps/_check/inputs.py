"""Makes seeded inputs, and reads the user's."""

import math
import os
import re
import zipfile
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from pydps._check.value_types import Array, ValueType, describe_shape
from pydps._errors import Error

GivenInputs = str | os.PathLike[str] | Mapping[Any, Any] | Sequence[Any]

# Each is narrower than the one before, and tests less. Variances and optimizer moments give NaN
# unless they are positive, and BERT's token types index a table of two rows.
Domain = Literal["mixed", "positive vectors", "positive", "binary integers"]
DOMAINS: tuple[Domain, ...] = get_args(Domain)

_USUAL_SIZE, _USUAL_INDEX = 6, 2
_INTEGER_LIMIT, _WIDE_INTEGER_LIMIT = 4, 128
_ENUMERATED_FLAGS = 4


class Extent(NamedTuple):
    """A dynamic size of an argument or, without an axis, an argument that is an `index`."""

    position: int
    axis: int | None


Extents = dict[Extent, int]


class Variant(NamedTuple):
    """Inputs other than the usual ones, which only some functions take."""

    extents: Mapping[Extent, int]
    has_wide_integers: bool = False


USUAL = Variant({})


def read_given(inputs: GivenInputs | None) -> dict[int, Array]:
    """The user's inputs, by argument position."""
    if inputs is None:
        return {}
    if isinstance(inputs, str | os.PathLike):
        inputs = _read_archive(inputs)
    if not isinstance(inputs, Mapping | Sequence):
        raise Error("error: inputs takes an .npz file, a list or a dictionary of arrays")
    given = {}
    for key, value in inputs.items() if isinstance(inputs, Mapping) else enumerate(inputs):
        match = re.fullmatch(r"(?:arg|arr_)?([0-9]{1,9})", str(key))
        if match is None:
            raise Error(f"error: inputs are named arg0, arg1 and so on, not '{key}'")
        if value is not None:
            given[int(match[1])] = np.asarray(value)
    return given


def _read_archive(path: str | os.PathLike[str]) -> dict[str, Array]:
    try:
        with open(path, "rb") as file:
            if not zipfile.is_zipfile(file):
                raise ValueError("it is not an .npz file")
            file.seek(0)
            with np.load(file, allow_pickle=False) as archive:
                return dict(archive)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile) as error:
        reason = getattr(error, "strerror", None) or error
        raise Error(f"error: cannot read inputs from {os.fspath(path)}: {reason}") from None


def conform(given: dict[int, Array], types: Sequence[ValueType], name: str) -> dict[int, Array]:
    conformed = {}
    for position, value in given.items():
        if position >= len(types):
            raise Error(f"error: input arg{position} is given, but @{name} takes {len(types)}")
        type_ = types[position]
        if value.dtype.kind == "V" and value.dtype.itemsize == 2 and type_.element == "bf16":
            value = value.view(type_.dtype)  # An .npz file forgets that type.
        kinds = "biuf" if type_.is_float else "biu"
        if not type_.admits(value.shape) or not (
            value.dtype == type_.dtype or value.dtype.kind in kinds
        ):
            raise Error(
                f"error: input arg{position} is {value.dtype} of shape "
                f"{describe_shape(value.shape)}, but @{name} takes {type_.text}"
            )
        conformed[position] = type_.copy_of(value.astype(type_.dtype))
        if not type_.is_float and not np.array_equal(conformed[position], value):
            raise Error(f"error: input arg{position} has values that do not fit {type_.element}")
    return conformed


class Inputs:
    """The inputs of one function. Each depends only on the seed, the run and its position."""

    def __init__(
        self, types: Sequence[ValueType], given: dict[int, Array], seed: int, dim: int | None
    ) -> None:
        self._types, self._given, self._seed = types, given, seed
        self._size = _USUAL_SIZE if dim is None else dim
        # Those that the user has left open, with their usual values.
        self.extents: Extents = {}
        for position, type_ in enumerate(types):
            if position not in given and type_.text == "index":
                self.extents[Extent(position, None)] = _USUAL_INDEX
            elif position not in given and dim is None:
                axes = (axis for axis, size in enumerate(type_.shape) if size is None)
                self.extents |= {Extent(position, axis): _USUAL_SIZE for axis in axes}
        self._flags = [
            position
            for position, type_ in enumerate(types)
            if type_.integer_bits == 1 and not type_.shape and position not in given
        ]

    @property
    def runs_to_cover_flags(self) -> int:
        return 1 << min(len(self._flags), _ENUMERATED_FLAGS)

    @property
    def has_integer_arrays(self) -> bool:
        generated = (type_ for at, type_ in enumerate(self._types) if at not in self._given)
        return any(map(_is_integer_array, generated))

    def count_elements(self, extents: Extents) -> int:
        return sum(math.prod(self._shape(at, extents)) for at in range(len(self._types)))

    def make(self, run: int, domain: Domain, variant: Variant = USUAL) -> list[Array]:
        return [self._make_one(at, run, domain, variant) for at in range(len(self._types))]

    def describe(self, run: int, variant: Variant = USUAL) -> str:
        facts = [f"seed {self._seed}", f"run {run + 1}"]
        facts += (f"argument {at} = {str(self._flag(at, run)).lower()}" for at in self._flags)
        facts += ["integers of both signs"] if variant.has_wide_integers else []
        for (position, axis), value in variant.extents.items():
            if value != self.extents[Extent(position, axis)]:
                size = "" if axis is None else f"size {axis} of "
                facts.append(f"{size}argument {position} = {value}")
        return ", ".join(facts)

    def _flag(self, position: int, run: int) -> bool:
        return bool(run >> self._flags.index(position) % _ENUMERATED_FLAGS & 1)

    def _shape(self, position: int, extents: Mapping[Extent, int]) -> tuple[int, ...]:
        usual = enumerate(self._types[position].shape_with(self._size))
        return tuple(extents.get(Extent(position, axis), size) for axis, size in usual)

    def _make_one(self, position: int, run: int, domain: Domain, variant: Variant) -> Array:
        type_, extents = self._types[position], variant.extents
        if position in self._given:
            return self._given[position]
        shape = self._shape(position, extents)
        if position in self._flags:
            return np.array(self._flag(position, run))
        if type_.text == "index":
            return np.array(extents.get(Extent(position, None), _USUAL_INDEX), type_.dtype)
        random = np.random.default_rng([self._seed, run, position])
        if variant.has_wide_integers and _is_integer_array(type_):
            wide = random.integers(-_WIDE_INTEGER_LIMIT, _WIDE_INTEGER_LIMIT, shape)
            return type_.copy_of(np.asarray(wide).astype(type_.dtype))
        if type_.integer_bits is not None:
            # Integers may be indices, so they stay small.
            bits = 1 if domain == "binary integers" else type_.integer_bits
            limit = min(_INTEGER_LIMIT, 1 << bits)
            return type_.copy_of(np.asarray(random.integers(0, limit, shape)).astype(type_.dtype))
        values: Array = np.asarray(random.uniform(0.25, 1.5, shape))
        if domain == "mixed" or (domain == "positive vectors" and len(shape) > 1):
            values = values * random.choice([-1.0, 1.0], shape)
        if type_.dtype.kind == "c":
            values = values + 1j * random.uniform(-1.0, 1.0, shape)
        # Weights scaled by their fan-in keep a deep network's activations finite.
        return np.asarray(values / math.sqrt(max(1, math.prod(shape[1:])))).astype(type_.dtype)


def _is_integer_array(type_: ValueType) -> bool:
    return type_.is_shaped and type_.element != "index" and (type_.integer_bits or 0) >= 8
