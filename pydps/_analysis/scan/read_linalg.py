"""Reads copies and structured linalg ops."""

from pydps._analysis.model.function_model import Elementwise, Fill, Transfer
from pydps._analysis.model.order import Node
from pydps._analysis.ops.effects import EFFECTS, OVERWRITE, READ
from pydps._analysis.ops.structured import Structure
from pydps._analysis.scan.read_effects import read_effects
from pydps._analysis.scan.recorder import Recorder
from pydps._mlir.ops import is_buffer


def read_copy(recorder: Recorder, node: Node) -> None:
    copy = Transfer(recorder.operand(node, 0, READ), recorder.operand(node, 1, OVERWRITE))
    recorder.model.copies.append(copy)


def read_structured(recorder: Recorder, node: Node, structure: Structure) -> None:
    op, model = node.op, recorder.model
    accesses = {}
    for number, value in enumerate(op.operands):
        if view := model.views.get(value) or (is_buffer(value.type) and recorder.view(value, node)):
            effect, index = structure.effects[number], structure.indices[number]
            accesses[number] = recorder.access(node, view, effect, (op, number), index)
    for inner in structure.inner_ops or ():
        read_effects(recorder, node, inner, EFFECTS[inner.name])
    axes = structure.moved_axes
    if axes is not None and len(accesses) == 2:
        source, target = accesses.values()
        if axes == tuple(range(len(source.view.shape))):
            model.copies.append(Transfer(source, target))
            return
        model.rearrangements.append(Transfer(source, target, axes))
    elif op.name == "linalg.fill" and len(accesses) == 1:
        model.fills[node.address] = Fill(accesses[1], recorder.inputs(op, 0, 1)[0])
    for output in accesses.values():
        if output.effect == OVERWRITE:
            inputs = [a for a in accesses.values() if a.effect == READ and a.index == output.index]
            if inputs:
                model.elementwise.append(Elementwise(inputs, output))
