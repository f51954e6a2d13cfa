"""Layers of several ops that keep a tensor for long, as real networks do."""

from __future__ import annotations

from .elementwise import activation, combined
from .layouts import along, cut, joined, merged
from .network import Network, Tensor, loops
from .sums import dense, feed_forward, normalization
from .windows import padded, sliding


def _heavy(net: Network, x: Tensor) -> Tensor | None:
    """It keeps the shape, and needs a wider tensor whole."""
    wide = dense(net, x, net.one_of([13, 23, 29]))
    return wide and dense(net, normalization(net, wide), x.shape[-1])


def skip_connection(net: Network, x: Tensor) -> Tensor | None:
    early = dense(net, x, net.one_of([1, 2, 3]))
    late = early and _heavy(net, early)
    if early is None or late is None:
        return None
    return activation(net, joined(net, [early, dense(net, late) or late], x.rank - 1))


def long_skip(net: Network, x: Tensor) -> Tensor | None:
    """As in a U-Net: what was made first is joined to the end of a long way round."""
    early = late = (sliding if net.chance(50) else dense)(net, x)
    for _ in range(2):
        late = late and _heavy(net, late)
    if early is None or late is None:
        return None
    is_joined = early.rank > 1 and early.shape[-1] and net.chance(50)
    both = joined(net, [early, late], early.rank - 1) if is_joined else combined(net, late, early)
    return (sliding(net, both) if net.chance(50) else None) or dense(net, both, 2) or both


def classifier(net: Network, x: Tensor) -> Tensor | None:
    """A dense layer on all the features of a sample."""
    if x.rank < 3 or None in x.shape[1:]:
        return None
    features = activation(net, sliding(net, x) or x)
    return dense(net, merged(net, features, 1, features.rank - 1), net.one_of([1, 2, 5]))


def kept_row(net: Network, x: Tensor) -> Tensor | None:
    """One row of a tensor is needed long after the rest."""
    if x.shape[-1] is None:
        return None
    first = activation(net, x)
    axis = net.one_of(x.static_axes)
    row = cut(net, first, axis, net.below(x.extent(axis)), 1)
    later = _heavy(net, first) if net.chance(70) else feed_forward(net, first)
    return later and combined(net, later, row)


def echo(net: Network, x: Tensor) -> Tensor | None:
    """Two parts of a pad, of which one starts in the padding. That may be the op's output."""
    if not x.static_axes:
        return None
    axis, delay, at = net.one_of(x.static_axes), net.one_of([1, 3, 8]), loops(x.rank)
    source = activation(net, x) if net.chance(60) else x
    delayed = padded(net, source, along(x, axis, delay, 0), [0] * x.rank)
    early, late = (cut(net, delayed, axis, offset, x.extent(axis)) for offset in (0, delay))
    if net.chance(50):
        both = combined(net, early, late)
    else:
        both = net.structured(
            [(late, at)], [(early, at)], x.rank, lambda e, _: net.binary("mul", e, e, x.element)
        )
    return sliding(net, both) or both


def convolutions(net: Network, x: Tensor) -> Tensor | None:
    """In a chain, each loop's output may take the place of its input."""
    made = sliding(net, x)
    for _ in range(net.one_of([1, 2])):
        made = made and sliding(net, activation(net, made))
    return made
