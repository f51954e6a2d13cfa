"""Marks arguments of `@main` as donated, as JAX does."""

from __future__ import annotations

from collections.abc import Sequence

from .tensor_values import Tensor
from .views import View
from .writer import Writer


def mark_donors(
    draw: Writer, parameters: Sequence[Tensor | View], donations: Sequence[tuple[int, int]]
) -> bool:
    """Mark one argument for a result that it suits, and some tensors for any. Tells if it did."""
    marks = {
        parameter: "jax.buffer_donor = true"
        for parameter in parameters
        if isinstance(parameter, Tensor) and None not in parameter.sizes and draw.chance(40)
    }
    if donations and draw.chance(70):
        parameter, result = draw.one_of(donations)
        marks[parameters[parameter]] = f"tf.aliasing_output = {result} : i32"
    main = unmarked = draw.module.symbols[-1]
    for parameter, mark in marks.items():
        declaration = f"{parameter.name}: {parameter.type}"
        for end in ",)":  # One that has an attribute already stays as it is.
            main = main.replace(declaration + end, f"{declaration} {{{mark}}}{end}", 1)
    draw.module.symbols[-1] = main
    return main != unmarked
