"""Pairs what a loop writes tile by tile with what it reads so, which it might overwrite."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import islice

from pydps._analysis.model.function_model import Elementwise, Model
from pydps._analysis.model.order import Construct, Node, lifted
from pydps._analysis.model.storage import Access, Kind, Storage
from pydps._analysis.model.subsets import WHOLE, is_static, squeezed
from pydps._analysis.ops.effects import READ, USE, WRITE

_MOST_INPUTS = 4


def pair_tiles(model: Model, writes: Mapping[Construct, list[Access]]) -> None:
    """Only a suggestion: whether the tiles really agree is a question of legality."""
    readers: dict[object, list[Storage]] = defaultdict(list)
    for storage in (each for each in model.storages if _may_pair(each)):
        last = next((a for a in reversed(storage.accesses) if a.effect & (READ | WRITE)), None)
        if last and last.effect == READ and _is_a_tile(last):
            readers[_loop_around(last), _form(storage)].append(storage)
    paired = set()
    for write in (
        write
        for each in writes.values()
        for write in each
        if _may_pair(write.storage) and _is_a_tile(write)
    ):
        output, node = write.storage, write.node
        key = _loop_around(write), _form(output)
        inputs = (
            each
            for each in readers.get(key, ())
            if each is not output and (each.is_temporary or output.is_temporary)
        )
        if (key, output) not in paired and (chosen := list(islice(inputs, _MOST_INPUTS))):
            paired.add((key, output))
            uses = [Access(node, each.view, USE, WHOLE) for each in (output, *chosen)]
            for use in uses:
                use.storage.add([use])
            model.in_step.append(Elementwise(uses[1:], uses[0]))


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
