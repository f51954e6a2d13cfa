"""A model of placement: in whose buffer each tensor will lie, followed from the last op back."""

from collections.abc import Mapping
from typing import TypeVar

from pydps._scheduling.graph import Use

Tensor = TypeVar("Tensor")


def step_back(
    homes: dict[Tensor, Tensor], made: Tensor, needs: Mapping[Tensor, Use], closed: Tensor
) -> set[Tensor]:
    """Change `homes` to what it is before the op that makes a tensor. Gives the buffers at that op.

    Nothing else can be computed in the home `closed`.
    """
    home, heir = homes.pop(made, made), None
    for source, use in needs.items():
        can_host = home is not closed and use is not Use.READ
        if can_host and use is Use.PART and homes.get(source, source) is source:
            homes[source] = home
        elif can_host and heir is None and source not in homes:
            heir, homes[source] = source, home
        else:
            homes.setdefault(source, source)
    live = {home, *homes.values()}
    if heir is not None and home is made:
        homes[heir] = heir  # The same buffer, under a name that does not depend on the way here.
    return live
