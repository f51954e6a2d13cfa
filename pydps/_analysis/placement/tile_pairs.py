"""Pairs what a loop writes tile by tile with what it reads so, which it might overwrite."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from pydps._analysis.model.function_model import Elementwise, Model
from pydps._analysis.model.order import Node, lifted
from pydps._analysis.model.storage import Access, Kind, Storage
from pydps._analysis.model.subsets import WHOLE, is_static, squeezed
from pydps._analysis.ops.effects import READ, USE, WRITE

_MOST_INPUTS = 4


@contextmanager
def tiles_in_step(model: Model) -> Iterator[list[Elementwise]]:
    """Only suggestions: whether the tiles really agree is a question of legality.

    While this lasts, each is a use of two whole buffers, so that a placement carries it along.
    """
    pairs = list(_pairs(model)) if model.loops else []
    uses = [use for inputs, output in pairs for use in (*inputs, output)]
    for use in uses:
        use.storage.add([use])
    yield pairs
    for use in uses:
        use.storage.remove(use)


def _pairs(model: Model) -> Iterator[Elementwise]:
    storages = [each for each in model.storages if each.home is None and _may_pair(each)]
    readers: dict[object, list[Storage]] = defaultdict(list)
    for storage in storages:
        last = next((a for a in reversed(storage.accesses) if a.effect & (READ | WRITE)), None)
        if last and last.effect == READ and _is_a_tile(last):
            readers[_loop_around(last), _form(storage)].append(storage)
    for output in storages if readers else ():
        writes = (each for each in output.accesses if each.effect & WRITE and _is_a_tile(each))
        for loop, write in {_loop_around(each): each for each in writes}.items():
            inputs = (
                Access(write.node, each.view, USE, WHOLE)
                for each in readers.get((loop, _form(output)), ())
                if each is not output and (each.is_temporary or output.is_temporary)
            )
            if chosen := list(islice(inputs, _MOST_INPUTS)):
                yield Elementwise(chosen, Access(write.node, output.view, USE, WHOLE))


def _may_pair(storage: Storage) -> bool:
    return (storage.is_temporary or storage.kind is Kind.ARGUMENT) and bool(storage.view.layout)


def _is_a_tile(access: Access) -> bool:
    is_bulk = access.node.op.name.startswith(("linalg.", "memref.copy"))
    is_outside = access.node.scope.depth > access.storage.view.place.scope.depth
    return is_bulk and is_outside and not is_static(access.subset)


def _loop_around(access: Access) -> Node:
    """The outermost op around the access within which its buffer stays the same."""
    return lifted(access.node, access.storage.view.place.scope.depth)


def _form(storage: Storage) -> object:
    return squeezed(storage.view.shape), storage.view.value.type.element_type
