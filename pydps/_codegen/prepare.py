"""What has to happen to a program for an object before it is rewritten."""

from mlir import ir

from pydps._errors import Error
from pydps._mlir.elements import DataLayout
from pydps._mlir.ops import modules_in, nested_ops
from pydps._mlir.scripts import Script
from pydps._mlir.transform import run_script

_LAYOUT_ATTRIBUTES = ("dlti.dl_spec", "llvm.data_layout", "llvm.target_triple")


def prepare(module: ir.Operation) -> None:
    ops = nested_ops(module)
    # An earlier run may have planned a workspace by the module's own layout, which now goes.
    for view in (op for op in ops if op.name == "memref.view"):
        element = view.result.type.element_type
        if (DataLayout.at(view).size(element) or 0) < (DataLayout().size(element) or 0):
            raise Error(
                "error: a view relies on an index of less than 64 bits; "
                "compile the input that this was made from"
            )
    for each in modules_in(module):
        for name in (name for name in _LAYOUT_ATTRIBUTES if name in each.attributes):
            del each.attributes[name]
    softmaxes = [len(op.results) for op in ops if op.name == "linalg.softmax"]
    if softmaxes and all(softmaxes):
        run_script(Script("decompose_softmax"), module)
