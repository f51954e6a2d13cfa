"""Keeps LLVM's optimizer from computing a floating-point value in another way."""

from mlir import ir

from pydps._codegen.references import symbols_in
from pydps._mlir.building import Builder, integer, replace_op
from pydps._mlir.ops import body, nested_ops

# LLVM would turn `pow(x, 2)` into `x * x`, and fold `exp(1)` at another precision than libm's.
_INEXACT = (
    "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "cos", "cosh", "erf",
    "erfc", "exp", "exp2", "expm1", "log", "log10", "log1p", "log2", "pow", "sin", "sinh", "tan",
    "tanh",
)  # fmt: skip
_SUFFIXES = {"f32": "f", "f64": ""}
_RENAMED = {
    # `vector.fma` is fused on every target, and not just where that is cheaper.
    "llvm.intr.fmuladd": "llvm.intr.fma",
    # The same in the default rounding mode, and older C libraries have it.
    "llvm.intr.roundeven": "llvm.intr.rint",
}
_LICENCES = {"fastmath": "#arith.fastmath<none>", "fastmathFlags": "#llvm.fastmath<none>"}


def drop_fast_math(module: ir.Operation) -> None:
    strict = {name: ir.Attribute.parse(text) for name, text in _LICENCES.items()}
    for op in nested_ops(module):
        for name in (name for name in strict if name in op.attributes):
            op.attributes[name] = strict[name]


def leave_math_to_libm(module: ir.Operation) -> None:
    """For a module in the LLVM dialect."""
    symbols = symbols_in(module)
    for op in nested_ops(module):
        stem = op.name.removeprefix("llvm.intr.")
        if op.name in _RENAMED:
            replace_op(op, Builder.before(op).value(_RENAMED[op.name], op.operands, op.result.type))
        elif (
            stem in _INEXACT
            and (suffix := _SUFFIXES.get(str(scalar_type(op.result.type)))) is not None
        ):
            name = stem + suffix
            if name not in symbols:
                symbols[name] = _declare(name, op, module)
            replace_op(op, _call_for_each_lane(name, op))
    for name, function in symbols.items():
        if name in _INEXACT or name.removesuffix("f") in _INEXACT:
            function.attributes["passthrough"] = ir.ArrayAttr.get([ir.StringAttr.get("nobuiltin")])


def _declare(name: str, like: ir.Operation, module: ir.Operation) -> ir.Operation:
    scalar = str(scalar_type(like.result.type))
    inputs = ", ".join([scalar] * len(like.operands))
    nothing = "other = none, argMem = none, inaccessibleMem = none, errnoMem = none"
    attributes = {
        "sym_name": ir.StringAttr.get(name),
        "function_type": ir.TypeAttr.get(ir.Type.parse(f"!llvm.func<{scalar} ({inputs})>")),
        "memory_effects": ir.Attribute.parse(
            f"#llvm.memory_effects<{nothing}, targetMem0 = none, targetMem1 = none>"
        ),
        **dict.fromkeys(("no_unwind", "will_return"), ir.UnitAttr.get()),
    }
    builder = Builder(ir.InsertionPoint(body(module)), like.location)
    return builder.op("llvm.func", attributes=attributes, regions=1)


def scalar_type(type_: ir.Type) -> ir.Type:
    return type_.element_type if isinstance(type_, ir.VectorType) else type_


def _call_for_each_lane(name: str, intrinsic: ir.Operation) -> ir.Value:
    builder, type_ = Builder.before(intrinsic), intrinsic.result.type
    if not isinstance(type_, ir.VectorType):
        return call(builder, name, list(intrinsic.operands), type_)
    result = intrinsic.operands[0]
    for number in map(integer, range(type_.shape[0])):
        lane = builder.value("llvm.mlir.constant", [], number.type, value=number)
        given = [
            builder.value("llvm.extractelement", [v, lane], scalar_type(type_))
            for v in intrinsic.operands
        ]
        result = builder.value(
            "llvm.insertelement",
            [result, call(builder, name, given, scalar_type(type_)), lane],
            type_,
        )
    return result


def call(builder: Builder, name: str, arguments: list[ir.Value], result: ir.Type) -> ir.Value:
    return builder.value(
        "llvm.call",
        arguments,
        result,
        callee=ir.FlatSymbolRefAttr.get(name),
        operandSegmentSizes=ir.DenseI32ArrayAttr.get([len(arguments), 0]),
        op_bundle_sizes=ir.DenseI32ArrayAttr.get([]),
    )
