"""Words for what a schedule does: comments in its script, and moves in the report."""

from collections.abc import Iterable, Iterator, Sequence

from pydps._frontends.source import Source
from pydps._mlir.diagnostics import Position
from pydps._passes.schedule.read_graphs import Numbering
from pydps._report.text import in_units
from pydps._report.values import Move, MoveKind
from pydps._scheduling.graph import Node
from pydps._scheduling.groups import Member
from pydps._scheduling.kinds import Structured
from pydps._scheduling.schedules import Schedule, Stage


class Describer:
    def __init__(self, function: str, numbering: Numbering, source: Source) -> None:
        self._function, self._numbering, self._source = function, numbering, source

    def position(self, node: Node) -> Position | None:
        return (
            None if node.op is None else self._source.locate(self._numbering.op(node.op).location)
        )

    def name(self, node: Node) -> str:
        return "an op" if node.op is None else str(self._numbering.op(node.op).name)

    def group(self, stage: Stage) -> str:
        assert stage.group is not None
        root, sizes = stage.group.tiling
        producers = {tile.node for tile in stage.group.tiles[1:] if not tile.node.is_view}
        steps = " and ".join(self._step(root, loop, size) for loop, size in sizes)
        words = f"{self.name(root)}{self._lines([root])} is computed {steps}"
        if producers:
            words += f", with {_count(len(producers), 'op')} before it{self._lines(producers)}"
        if stage.group.extra_work > root.work / 100:
            words += f"; that repeats about {stage.group.extra_work:,.0f} scalar ops"
        return words

    def moves(self, schedule: Schedule) -> Iterator[Move]:
        for stage in schedule.stages:
            if stage.group:
                yield self._move("tile", stage.node, self.group(stage))
            for part in stage.copied_parts:
                words = f"a part of {in_units(part.bytes)} is copied into this concat"
                yield self._move("copy", stage.node, f"{words}, which can then start to live later")
            yield from self.moves(stage.inner) if stage.inner else ()

    def narrowing(self, members: Sequence[Member]) -> Move:
        nodes = [member.node for member in members if not member.node.is_view]
        words = f"of {_count(len(nodes), 'op')}{self._lines(nodes)}, only the part that is used"
        return self._move("narrow", nodes[0], f"{words} is computed")

    def small_copy(self, slice_: Node) -> Move:
        sizes = in_units(slice_.bytes), in_units(slice_.storage.bytes)
        words = "this slice of {} is copied, so that the {} around it need not stay".format(*sizes)
        return self._move("copy", slice_, words)

    def early_ops(self, nodes: Sequence[Node]) -> Move:
        ops = [node for node in nodes if not node.is_view] or nodes
        words = f"{_count(len(ops), 'op')}{self._lines(ops)} can free memory, and run as early as"
        return self._move("reorder", ops[0], f"{words} possible")

    def _move(self, kind: MoveKind, node: Node, words: str) -> Move:
        return Move(kind, self._function, self.position(node), words)

    def _step(self, root: Structured, loop: int, size: int) -> str:
        extent = "a dynamic number" if loop in root.dynamic_loops else f"{root.extents[loop]}"
        if loop in root.result_loops:
            return f"{size} of {extent} along axis {root.result_loops.index(loop)} at a time"
        return f"{size} of {extent} steps of its outermost reduction at a time"

    def _lines(self, nodes: Iterable[Node]) -> str:
        lines = sorted({at.line for at in map(self.position, nodes) if at})
        if len(lines) < 2:
            return "".join(f" at line {line}" for line in lines)
        return f" in lines {lines[0]} to {lines[-1]}"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
