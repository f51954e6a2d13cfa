"""What to tell someone whose input is in an older syntax, or in a dialect that pydps lacks."""

import re

from pydps._frontends.old_syntax import OLD_SYNTAX
from pydps._frontends.old_tosa import OLD_TOSA
from pydps._frontends.rules import Rejection

# tests/test_hints.py runs each command that is quoted here.
_TORCH = (
    "lower torch ops first: export with output_type='linalg-on-tensors', or run 'torch-mlir-opt "
    "--torchdynamo-export-to-torch-backend-pipeline "
    "--torch-backend-to-linalg-on-tensors-backend-pipeline' (pip install torch-mlir)"
)
_ONNX = (
    "lower imported ONNX ops first, with 'torch-mlir-opt --torch-onnx-to-torch-backend-pipeline "
    "--torch-backend-to-linalg-on-tensors-backend-pipeline' (pip install torch-mlir)"
)
_TM_TENSOR = (
    "lower tm_tensor ops first, with 'torch-mlir-opt --tm-tensor-bufferize --tm-tensor-to-loops' "
    "(pip install torch-mlir)"
)
_WITH_IREE = (
    "with 'iree-opt --iree-stablehlo-input-transformation-pipeline' "
    "(pip install iree-base-compiler)"
)
_STABLEHLO = (
    f"lower StableHLO first, {_WITH_IREE}; if it has no control flow, scatter, sort or chlo op, "
    "'torch-mlir-opt --stablehlo-legalize-to-linalg' does too"
)
_LINALG_EXT = (
    "lower iree_linalg_ext ops first, with 'iree-opt --pass-pipeline=\"builtin.module("
    "one-shot-bufferize{dialect-filter=iree_linalg_ext},func.func(iree-linalg-ext-to-loops))\"'"
)
_LOWERINGS = {
    "torch": _TORCH,
    "torch_c": _TORCH,
    "tm_tensor": _TM_TENSOR,
    "stablehlo": _STABLEHLO,
    "chlo": f"lower CHLO first, {_WITH_IREE}",
    "vhlo": f"lower serialized StableHLO first, {_WITH_IREE}",
    "mhlo": f"export StableHLO in place of MHLO, and lower that {_WITH_IREE}",
    "iree_linalg_ext": _LINALG_EXT,
}

_IN_CUSTOM_SYNTAX = re.compile(r"Dialect `(\w+)' not found for custom op")
_IN_TYPE_OR_ATTRIBUTE = re.compile(r'[!#]"(\w+)"<.* created with unregistered dialect')
_IN_BYTECODE = re.compile(r"dialect '(\w+)' (?:is unknown|does not implement the bytecode)")
_FLAG = "--allow-unregistered-dialect"


def hint_for(rejection: Rejection) -> str | None:
    """Advice for an error of the parser or the verifier, if its cause is a known one."""
    dialect = _unknown_dialect(rejection)
    if dialect == "torch" and rejection.contains(r'"onnx\.\w+"'):
        return _ONNX
    if dialect in _LOWERINGS:
        return _LOWERINGS[dialect]
    for rule in (*OLD_SYNTAX, *OLD_TOSA):
        if rule.applies_to(rejection):
            return rule.advice
    return None if dialect is None else _how_to_keep(dialect, rejection)


def _unknown_dialect(rejection: Rejection) -> str | None:
    """The dialect that the error is about, if MLIR does not know it. Its name may be empty."""
    for pattern in (_IN_CUSTOM_SYNTAX, _IN_TYPE_OR_ATTRIBUTE, _IN_BYTECODE):
        if match := pattern.search(rejection.message):
            return match[1]
    if "operation being parsed with an unregistered dialect" in rejection.message:
        # This error names no dialect, but points just past the op's name.
        match = re.search(r'"(\w+)\.[^"]*"\s*$', rejection.text_before)
        return match[1] if match else ""
    return None


def _how_to_keep(dialect: str, rejection: Rejection) -> str:
    """How to get a user's own dialect through. Only its own tools know its custom encodings."""
    is_custom = _IN_CUSTOM_SYNTAX.search(rejection.message)
    if not is_custom and not rejection.allows_unregistered:
        return f"to keep ops of your own dialect as they are, pass {_FLAG}"
    advice = (
        f"pydps reads the dialect '{dialect}' only in generic form: print the input with "
        "--mlir-print-op-generic, using a tool that knows that dialect"
    )
    return advice if rejection.allows_unregistered else f"{advice}, and pass {_FLAG}"
