"""Gives each `ml_program` global a buffer, which a load copies from and a store copies to."""

from mlir import ir

from pydps._check.editing import create
from pydps._check.symbols import nested_ops, symbol_of
from pydps._check.tensor_ops import buffer_type, copy_of, store_in, tensor_of
from pydps._check.verdicts import CannotRun
from pydps._mlir.building import replace_op

_LOADS = ("ml_program.global_load", "ml_program.global_load_const")


def lower_global_tensors(module: ir.Module) -> None:
    for name, op in nested_ops(module.operation):
        if name == "ml_program.global":
            _declare_buffer(op)
        elif name in _LOADS:
            where = ir.InsertionPoint(op)
            replace_op(op, copy_of(tensor_of(_buffer(op, op.result), where), where))
        elif name == "ml_program.global_store":
            store_in(_buffer(op, op.operands[0]), op.operands[0], ir.InsertionPoint(op))
            op.erase()


def _buffer(access: ir.Operation, tensor: ir.Value) -> ir.Value:
    name = {"name": access.attributes["global"]}
    where, type_ = ir.InsertionPoint(access), buffer_type(tensor.type)
    return ir.Operation.create("memref.get_global", [type_], [], name, ip=where).result


def _declare_buffer(declaration: ir.Operation) -> None:
    old = declaration.attributes
    type_ = old["type"].value
    if not isinstance(type_, ir.RankedTensorType) or not type_.has_static_shape:
        raise CannotRun(f"the global @{symbol_of(declaration)} is no tensor of a static shape")
    new = {name: old[name] for name in ("sym_name", "sym_visibility")}
    if "is_mutable" not in old:
        new["constant"] = ir.UnitAttr.get()
    if "value" not in old:
        new["initial_value"] = ir.UnitAttr.get()
    elif isinstance(old["value"], ir.DenseElementsAttr | ir.DenseResourceElementsAttr):
        new["initial_value"] = old["value"]
    where = ir.InsertionPoint(declaration)
    create("memref.global", where, type=ir.TypeAttr.get(buffer_type(type_)), **new)
    declaration.erase()
