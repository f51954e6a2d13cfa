"""Compares arrays bit for bit, and says where they first differ."""

import numpy as np

from pydps._check.heap import GUARD, JUNK, POISON
from pydps._check.value_types import Array, describe_shape

_ORIGINS = {
    **dict.fromkeys(JUNK, "memory that was never written"),
    POISON: "freed memory",
    GUARD: "memory outside any buffer",
}


def is_nan(values: Array) -> Array:
    with np.errstate(invalid="ignore"):
        return np.asarray(values != values)


def differing(these: Array, those: Array) -> Array:
    """Where two arrays differ. All NaNs are equal: register allocation picks among them."""
    bits = np.dtype(f"V{these.itemsize}" if these.itemsize > 8 else f"u{these.itemsize}")
    return np.asarray((these.view(bits) != those.view(bits)) & ~(is_nan(these) & is_nan(those)))


def are_equal(these: Array, those: Array) -> bool:
    return these.shape == those.shape and not differing(these, those).any()


def describe_difference(before: Array, after: Array, ignored: Array | None = None) -> str | None:
    """The words that follow the name of what differs."""
    if before.shape != after.shape:
        shapes = describe_shape(before.shape), describe_shape(after.shape)
        return " has the shape {} before, {} after".format(*shapes)
    wrong = differing(before, after)
    if ignored is not None:
        wrong = wrong & ~ignored
    if not wrong.any():
        return None
    index = tuple(int(each) for each in np.unravel_index(wrong.argmax(), wrong.shape))
    place = f" at {describe_shape(index)}" if index else ""
    text = f"{place}: {before[index]!s} before, {after[index]!s} after"
    first, *others = np.asarray(after[index]).tobytes()
    if first in _ORIGINS and set(others) == {first}:
        text += f", which is the pattern of {_ORIGINS[first]}"
    return f"{text}; {wrong.sum()} of {wrong.size} elements differ" if index else text
