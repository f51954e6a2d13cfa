"""MLIR's element types in C."""

from typing import NamedTuple

from mlir import ir

_WIDTHS = (8, 16, 32, 64)


class Scalar(NamedTuple):
    """How a number crosses the C interface."""

    c_type: str
    # The type that it has there, and the ops that convert from that and back.
    carrier: str
    inward: str = ""
    outward: str = ""
    # Some C conventions have the sender widen a small integer.
    extension: str = ""


def scalar_of(type_: ir.Type, word: str) -> Scalar | None:
    """`word` is the integer type that is as wide as a pointer."""
    if isinstance(type_, ir.IndexType):
        return Scalar("ptrdiff_t", word, "arith.index_cast", "arith.index_cast")
    c_type, width = element_in_c(type_), getattr(type_, "width", None)
    if c_type == "void" or width is None:
        return None
    room = 1 if c_type == "bool" else next(each for each in _WIDTHS if each >= width)
    sign = "llvm.signext" if c_type.startswith("int") else "llvm.zeroext"
    extension = sign if room < 32 else ""
    if c_type in ("float", "double") or (room == width and isinstance(type_, ir.IntegerType)):
        return Scalar(c_type, str(type_), extension=extension)
    if isinstance(type_, ir.FloatType) and room == width:
        return Scalar(c_type, f"i{room}", "arith.bitcast", "arith.bitcast", extension)
    is_signless = getattr(type_, "is_signless", False)
    return (
        Scalar(c_type, f"i{room}", "arith.trunci", "arith.extsi", extension)
        if is_signless
        else None
    )


def element_in_c(element: ir.Type) -> str:
    """What a pointer to such elements points to. A float that C lacks is given as its bits."""
    if isinstance(element, ir.ComplexType):
        return element_in_c(element.element_type)
    if named := {"f32": "float", "f64": "double", "i1": "bool", "index": "int64_t"}.get(
        str(element)
    ):
        return named
    if isinstance(element, ir.FloatType | ir.IntegerType) and element.width <= _WIDTHS[-1]:
        is_signed = isinstance(element, ir.IntegerType) and not element.is_unsigned
        return f"{'' if is_signed else 'u'}int{next(w for w in _WIDTHS if w >= element.width)}_t"
    return "void"
