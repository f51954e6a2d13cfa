"""Spells out the ops for which LLVM would call functions that only new toolchains have."""

import re
from functools import partial

from mlir import ir

from pydps._codegen.exact_math import call, scalar_type
from pydps._mlir.building import Builder, replace_op
from pydps._mlir.ops import attributes_of, body, nested_ops, ops_in
from pydps._mlir.templates import render

_EXTREMES = ("llvm.intr.maximum", "llvm.intr.minimum")
# LLVM does these in `f32` for `bf16`, and then rounds. So it does every intrinsic.
_ROUNDING = ("fadd", "fdiv", "fmul", "fptrunc", "frem", "fsub", "sitofp", "uitofp")


def round_bf16_inline(module: ir.Operation, prefix: str) -> None:
    """In place of `__truncsfbf2`, which came with GCC 13."""
    helpers = _Helpers(prefix)
    for op in [op for op in nested_ops(module) if _rounds_to_bf16(op)]:
        builder, wide = Builder.before(op), _like(op.result.type, "f32")
        operands = [
            builder.value("llvm.fpext", [each], wide) if each.type == op.result.type else each
            for each in op.operands
        ]
        if op.name != "llvm.fptrunc":
            operands = [builder.op(op.name, operands, [wide], attributes_of(op)).result]
        helpers.replace(op, "round", operands)
    helpers.add_to(module)


def spell_out_extremes(module: ir.Operation, prefix: str) -> None:
    """In place of C23's `fmaximum`, for a processor that has no instruction."""
    helpers = _Helpers(prefix)
    for op in [op for op in nested_ops(module) if op.name in _EXTREMES]:
        helpers.replace(op, op.name.removeprefix("llvm.intr."), list(op.operands))
    helpers.add_to(module)


def _rounds_to_bf16(op: ir.Operation) -> bool:
    if len(op.results) != 1 or not isinstance(scalar_type(op.result.type), ir.BF16Type):
        return False
    if op.name == "llvm.fptrunc":  # From `f64`, two roundings would differ from one.
        return isinstance(scalar_type(op.operands[0].type), ir.F32Type)
    is_math = op.name.startswith("llvm.intr.") and all(
        each.type == op.result.type for each in op.operands
    )
    return bool(is_math or op.name.removeprefix("llvm.") in _ROUNDING)


def _like(type_: ir.Type, element: str) -> ir.Type:
    parsed = ir.Type.parse(element)
    return ir.VectorType.get(type_.shape, parsed) if isinstance(type_, ir.VectorType) else parsed


class _Helpers:
    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._functions: dict[str, tuple[str, ir.Type, object]] = {}

    def replace(self, op: ir.Operation, kind: str, arguments: list[ir.Value]) -> None:
        type_ = op.result.type
        name = f"{self._prefix}{kind}.{re.sub('[<>]', '', str(type_))}"
        self._functions[name] = kind, type_, partial(_like, type_)
        replace_op(op, call(Builder.before(op), name, arguments, type_))

    def add_to(self, module: ir.Operation) -> None:
        text = render("transform_scripts/compile/runtime.mlir.j2", functions=self._functions)
        parsed = ir.Module.parse(text)
        for function in ops_in(parsed.body):
            function.clone(ir.InsertionPoint(body(module)))
