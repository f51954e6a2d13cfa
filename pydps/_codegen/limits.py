"""What keeps a program from becoming an object that stands alone, with a bounded stack."""

from collections.abc import Mapping
from math import prod

from mlir import ir

from pydps._codegen.interface import Complain
from pydps._codegen.references import references_in
from pydps._graphs import components
from pydps._mlir.elements import DataLayout
from pydps._mlir.ops import DYNAMIC, has_body, is_buffer, is_tensor, nested_ops

_LIBM_STEMS = (
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 "
    "expm1 fabs fdim floor fma fmax fmin fmod hypot ldexp lgamma log log10 log1p log2 logb "
    "nearbyint nextafter pow remainder rint round sin sincos sinh sqrt tan tanh tgamma trunc"
)
LIBM = frozenset(stem + suffix for stem in _LIBM_STEMS.split() for suffix in ("", "f", "l"))
# These need a runtime, or take stack that no compiler can bound.
_NOT_STANDALONE = (
    "affine.dma_", "async.", "gpu.", "llvm.alloca", "memref.dma_", "omp.", "vector.print",
)  # fmt: skip


def refuse_what_cannot_stand_alone(
    symbols: Mapping[str, ir.Operation], pointer_bytes: int, complain: Complain
) -> None:
    for name, symbol in symbols.items():
        if symbol.name == "memref.global" and "initial_value" not in symbol.attributes:
            raise complain(symbol, f"the global @{name} is not defined, and an object stands alone")
        if symbol.name.endswith(".func") and not has_body(symbol) and not _is_libm(name, symbol):
            raise complain(symbol, f"@{name} has no body, and an object may call only libm")
        data_layout = DataLayout.at(symbol)
        for op in nested_ops(symbol):
            if op.name.startswith(_NOT_STANDALONE):
                raise complain(op, f"'{op.name}' cannot run in an object that stands alone")
            if op.name == "memref.copy" and not all(
                isinstance(v.type, ir.MemRefType) for v in op.operands
            ):
                raise complain(
                    op, "an unranked copy needs MLIR's runtime, and an object stands alone"
                )
            for type_ in _types_of(op):
                if not _has_a_place_in_llvm(type_):
                    raise complain(op, f"{type_} cannot be compiled for this target")
                if is_tensor(type_):
                    raise complain(op, f"'{op.name}' is left on tensors, so it cannot be compiled")
                if (size := _least_bytes(type_, data_layout)) >= address_space(pointer_bytes) // 2:
                    limit = f"a target with {8 * pointer_bytes}-bit addresses"
                    raise complain(op, f"{type_} has {size:,} bytes, too many for {limit}")
    calls = call_graph(symbols)
    for group in components(list(calls), calls.__getitem__):
        if len(group) > 1 or group[0] in calls[group[0]]:
            raise complain(
                symbols[group[0]], f"@{group[0]} is recursive, so its stack has no bound"
            )


def _is_libm(name: str, declaration: ir.Operation) -> bool:
    type_ = declaration.attributes["function_type"].value
    types = [*type_.inputs, *type_.results] if isinstance(type_, ir.FunctionType) else []
    return name in LIBM and not any(map(is_buffer, types))


def _has_a_place_in_llvm(type_: ir.Type) -> bool:
    space = getattr(type_, "memory_space", None)
    if getattr(type_, "scalable", False) or not (
        space is None or isinstance(space, ir.IntegerAttr)
    ):
        return False
    element = getattr(type_, "element_type", None)
    return str(type_) not in ("i0", "tf32") if element is None else _has_a_place_in_llvm(element)


def address_space(pointer_bytes: int) -> int:
    return 1 << 8 * pointer_bytes


def call_graph(symbols: Mapping[str, ir.Operation]) -> dict[str, set[str]]:
    """An indirect call may reach any function whose address is taken."""
    functions = {name: op for name, op in symbols.items() if op.name.endswith(".func")}
    named = {name: list(references_in(op)) for name, op in functions.items()}
    taken = {n for each in named.values() for op, n in each if not op.name.endswith(".call")}
    calls = {}
    for name, function in functions.items():
        calls[name] = {callee for op, callee in named[name] if op.name.endswith(".call")}
        if any(map(_is_indirect_call, nested_ops(function))):
            calls[name] |= taken & functions.keys()
    return calls


def _is_indirect_call(op: ir.Operation) -> bool:
    return bool(
        op.name == "func.call_indirect"
        or (op.name == "llvm.call" and "callee" not in op.attributes)
    )


def _types_of(op: ir.Operation) -> list[ir.Type]:
    if op.name == "func.func":
        return list(op.attributes["function_type"].value.inputs)
    return (
        [op.attributes["type"].value]
        if op.name == "memref.global"
        else [r.type for r in op.results]
    )


def _least_bytes(type_: ir.Type, data_layout: DataLayout) -> int:
    """A strided view lies in some other buffer, which counts in its place."""
    if not isinstance(type_, ir.MemRefType) or isinstance(type_.layout, ir.StridedLayoutAttr):
        return 0
    count = prod(size for size in type_.shape if size != DYNAMIC)
    return int(count) * (data_layout.size(type_.element_type) or 1)
