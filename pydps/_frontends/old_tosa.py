"""What TOSA 1.0 changed, by the error that each older op gets today.

The parser drops an unknown attribute that is written as `<{...}>`, so most old ops get as far as
the verifier, which misses an operand or an attribute.
"""

from pydps._frontends.rules import Rule, unknown_op

_CONVOLUTIONS = "conv2d|conv3d|depthwise_conv2d|transpose_conv2d"
_NOW_OPERANDS = "new_shape|start|multiples|shift|quantization_info"
_ARRAYS = "kernel|stride|pad|out_pad|dilation"
_ENUMS = "mode|nan_mode|rounding_mode"
_ROUNDING = "'rounding_mode = #tosa.rounding_mode<SINGLE_ROUND>' (or DOUBLE_ROUND)"
_SHAPE = "'tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>'"
_ZERO_POINTS = (
    "each a tosa.const of one element such as tensor<1xf32>, which holds 0 or what "
    "'quantization_info' gave"
)
_ACC_TYPE = "an accumulator type, such as 'acc_type = f32'"


def _changed(message: str, today: str, spelling: str | None = None) -> Rule:
    advice = f"since TOSA 1.0, {today}; for a whole model, export it again with a newer front end"
    return Rule(message, advice, spelling)


def _had_operands(ops: str, count: int | str) -> str:
    """The error for ops with `count` operands, or an old attribute where they now have none."""
    return (
        rf"'tosa\.({ops})' op expected \d operands, but found {count}\b"
        rf"|\b({_NOW_OPERANDS}) = .* for op tosa\.({ops}): .* does not support properties"
    )


def _lacks(ops: str, attributes: str) -> str:
    return rf"'tosa\.({ops})' op requires attribute '({attributes})'"


def _rejects(attributes: str) -> str:
    """The error for an attribute of the wrong kind. A custom parser may drop it instead."""
    return rf"tosa\.\w+\W.*[Aa]ttribute ['`]({attributes})['`]"


def _written_with(ops: str, attribute: str) -> str:
    """The text of one of `ops` that has `attribute` before its result type."""
    return rf"tosa\.({ops})\b(?s:(?!->).){{0,600}}\b(?:{attribute})"


OLD_TOSA = (
    _changed(
        _lacks("const|const_shape", "values"),
        "a constant's attribute is named 'values', not 'value'",
        _written_with("const|const_shape", r"value\s*="),
    ),
    _changed(
        _had_operands("reshape", 1),
        f"tosa.reshape takes its shape as a second operand in place of 'new_shape', from {_SHAPE}",
        _written_with("reshape", r"new_shape\s*="),
    ),
    _changed(
        _had_operands("slice", 1),
        f"tosa.slice takes 'start' and 'size' as operands, each from {_SHAPE}",
        _written_with("slice", r"start\s*="),
    ),
    _changed(
        _had_operands("tile", 1),
        f"tosa.tile takes 'multiples' as a second operand, from {_SHAPE}",
        _written_with("tile", r"multiples\s*="),
    ),
    _changed(
        _had_operands("pad", 2)
        + r"|'tosa\.pad' op operand #(1 .*got 'tensor<\d+(x2)?xi|2 .*got 'tensor<[a-z])",
        "tosa.pad takes its padding as a flat shape of two sizes for each dimension, from "
        f"{_SHAPE}, and then the value to pad with, as a tensor<1xf32> or the like",
    ),
    _changed(
        r"'tosa\.transpose' op requires a single operand",
        "tosa.transpose takes its permutation as an attribute: '{perms = array<i32: 1, 0>}'",
        r'tosa\.transpose\b[\s"(]*%[^\s,:)]+\s*,',
    ),
    _changed(
        _had_operands("mul", 2),
        "tosa.mul takes 'shift' as a third operand: a tosa.const of type tensor<1xi8>, which "
        "holds 0 for floats",
    ),
    _changed(
        _had_operands("matmul", 2),
        f"tosa.matmul takes its inputs' two zero points as further operands, {_ZERO_POINTS}",
    ),
    _changed(
        _had_operands("negate", 1),
        "tosa.negate takes the zero points of its input and output as further operands, "
        + _ZERO_POINTS,
    ),
    _changed(
        _had_operands("avg_pool2d", 1),
        f"tosa.avg_pool2d needs {_ACC_TYPE}, and takes the zero points of its input and output as "
        f"further operands, {_ZERO_POINTS}",
    ),
    _changed(
        _had_operands(_CONVOLUTIONS, 3),
        f"a convolution needs {_ACC_TYPE}, and takes the zero points of its input and weight "
        f"after the bias, {_ZERO_POINTS}",
    ),
    _changed(_lacks(f"{_CONVOLUTIONS}|avg_pool2d", "acc_type"), f"this op needs {_ACC_TYPE}"),
    _changed(
        _lacks("clamp", "min_val|max_val"),
        "tosa.clamp has 'min_val' and 'max_val', of the element type, in place of 'min_fp', "
        "'max_fp', 'min_int' and 'max_int'",
        _written_with("clamp", r"(min|max)_(fp|int)\s*="),
    ),
    _changed(
        _had_operands("rescale", "[13]"),
        "tosa.rescale takes 'multiplier', 'shift', 'input_zp' and 'output_zp' as operands, each a "
        "tosa.const of rank 1; it needs 'input_unsigned' and 'output_unsigned', and "
        f"{_ROUNDING} in place of 'double_round'",
        _written_with("rescale", r"input_zp\s*="),
    ),
    _changed(
        _lacks("rescale|apply_scale", "rounding_mode|input_unsigned|output_unsigned"),
        f"'double_round' is {_ROUNDING}, and tosa.rescale needs "
        "'input_unsigned' and 'output_unsigned'",
        _written_with("rescale|apply_scale", r"double_round\s*="),
    ),
    _changed(
        _had_operands("resize", 1) + "|" + _rejects("mode"),
        f"tosa.resize takes 'scale', 'offset' and 'border' as operands, each from {_SHAPE}, and "
        "its mode is no string: 'mode = #tosa.resize_mode<BILINEAR>'",
        _written_with("resize", r"offset\s*="),
    ),
    _changed(
        _lacks("custom", "operator_name|domain_name"),
        "tosa.custom has 'operator_name' and 'domain_name' in place of 'identifier' and 'config'",
        _written_with("custom", r"identifier\s*="),
    ),
    _changed(
        r"'tosa\.cond_if' expected type for condition",
        "tosa.cond_if names its condition's type: 'tosa.cond_if %c : tensor<i1> -> tensor<...>'",
        r"tosa\.cond_if\s+%\S+\s*(->|\{)",
    ),
    _changed(unknown_op(r"tosa\.reduce_prod"), "this is spelled 'tosa.reduce_product'"),
    _changed(unknown_op(r"tosa\.(int_)?div"), "this is spelled 'tosa.intdiv'"),
    _changed(
        unknown_op(r"tosa\.variable\.(read|write)"),
        "these are spelled 'tosa.variable_read' and 'tosa.variable_write'",
    ),
    _changed(
        unknown_op(r"tosa\.fully_connected"),
        "there is no tosa.fully_connected: reshape its input and weight to Nx1x1xC, and use "
        "tosa.conv2d",
    ),
    _changed(unknown_op(r"tosa\.reluN"), "there is no tosa.reluN: use tosa.clamp"),
    _changed(
        _rejects("axis"),
        "an axis has 32 bits: '{axis = 0 : i32}'",
        _written_with(r"\w+", r"axis\s*=\s*\d+\s*:\s*i64"),
    ),
    _changed(
        _rejects(_ARRAYS),
        "a list of sizes is a dense array: 'stride = array<i64: 1, 1>'",
        _written_with(r"\w+", rf"({_ARRAYS})\s*=\s*\["),
    ),
    Rule(
        _rejects(_ENUMS),
        f"today TOSA's modes are not strings: write {_ROUNDING}, "
        "'nan_mode = #tosa.nan_mode<PROPAGATE>' or 'mode = #tosa.resize_mode<BILINEAR>'",
        _written_with(r"\w+", rf'({_ENUMS})\s*=\s*"'),
    ),
)
