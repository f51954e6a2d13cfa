"""Draws the options to schedule a network with."""

from __future__ import annotations

from typing import Any

from ..writer import Sizes
from .network import Network

_SWITCHES = {"fold_views": 50, "fuse_elementwise": 50, "identity_layouts": 12, "args_may_alias": 10}


def draw_options(net: Network, input_shape: Sizes, batch: int) -> dict[str, Any]:
    options: dict[str, Any] = {name: True for name, share in _SWITCHES.items() if net.chance(share)}
    is_dynamic = None in input_shape
    if is_dynamic and net.chance(50):
        options["shape"] = ["@main:0=" + "x".join(str(size or batch) for size in input_shape)]
        is_dynamic = False
    donations = [f"@main:{argument}:{result}" for argument, result in net.updates if net.chance(75)]
    if net.chance(35):
        donations.append("@main:0")
    if donations and "args_may_alias" not in options:
        options["donate"] = donations
    # A workspace that grows with the batch meets no budget.
    if net.chance(10 if is_dynamic else 50):
        options["memory_budget"] = net.largest_bytes * net.one_of([0, 1, 2, 4, 6, 8, 12, 16]) // 8
    if "memory_budget" not in options or net.chance(10):
        options["minimize_memory"] = True
    return options
