"""Gives each `ml_program` global and TOSA variable a buffer, which is copied from and to."""

from mlir import ir

from pydps._check.editing import create
from pydps._check.symbols import nested_ops, symbol_of
from pydps._check.tensor_ops import buffer_type, copy_of, store_in, tensor_of
from pydps._check.verdicts import CannotRun
from pydps._mlir.building import replace_op
from pydps._mlir.ops import is_dense

_LOADS = ("ml_program.global_load", "ml_program.global_load_const", "tosa.variable_read")
_STORES = ("ml_program.global_store", "tosa.variable_write")


def lower_global_tensors(module: ir.Module) -> None:
    for name, op in nested_ops(module.operation):
        if name == "ml_program.global":
            _declare_buffer(op)
        elif name == "tosa.variable":
            _declare_variable(op)
        elif name in _LOADS:
            where = ir.InsertionPoint(op)
            replace_op(op, copy_of(tensor_of(_buffer(op, op.result), where), where))
        elif name in _STORES:
            store_in(_buffer(op, op.operands[0]), op.operands[0], ir.InsertionPoint(op))
            op.erase()


def _buffer(access: ir.Operation, tensor: ir.Value) -> ir.Value:
    symbol = access.attributes["name" if access.name.startswith("tosa.") else "global"]
    name = {"name": ir.FlatSymbolRefAttr.get(symbol.value)}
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
    elif is_dense(old["value"]):
        new["initial_value"] = old["value"]
    where = ir.InsertionPoint(declaration)
    create("memref.global", where, type=ir.TypeAttr.get(buffer_type(type_)), **new)
    declaration.erase()


def _declare_variable(variable: ir.Operation) -> None:
    old = variable.attributes
    shape = list(old["var_shape"])
    if min(shape, default=0) < 0:
        raise CannotRun(f"the variable @{symbol_of(variable)} has no static shape")
    create(
        "memref.global",
        ir.InsertionPoint(variable),
        sym_name=old["sym_name"],
        sym_visibility=ir.StringAttr.get("private"),
        type=ir.TypeAttr.get(ir.MemRefType.get(shape, old["type"].value)),
        initial_value=old["initial_value"] if "initial_value" in old else ir.UnitAttr.get(),
    )
    variable.erase()
