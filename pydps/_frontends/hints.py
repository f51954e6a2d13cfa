"""What to tell someone whose input is in an older syntax, or in a dialect that comes too early."""

import re

_HINTS = {
    r"(?<![\w.])func\s+(private\s+)?@": "today this is spelled 'func.func @'",
    r"bufferization\.to_memref|memref\.buffer_cast": (
        "today this is spelled 'bufferization.to_buffer %t : tensor<...> to memref<...>'"
    ),
    r"bufferization\.to_tensor(?!.*\bto\s+tensor)|memref\.tensor_load": (
        "today the result type is written out: "
        "'bufferization.to_tensor %m : memref<...> to tensor<...>'"
    ),
    r"linalg\.init_tensor": "today this is spelled 'tensor.empty(%sizes) : tensor<...>'",
    r"tensor\.pack": "today this is spelled 'linalg.pack'",
    r"tensor\.unpack": "today this is spelled 'linalg.unpack'",
    r"linalg\.(batch_)?matmul_transpose_[ab]": (
        "today this is spelled 'linalg.matmul indexing_maps = [...]' (or linalg.batch_matmul), "
        "with the transposed operand's map swapped: (m, n, k) -> (n, k) for B"
    ),
    r"expand_shape(?!.*output_shape)": (
        "today expand_shape names its sizes: '%x [[0, 1]] output_shape [2, 3] : ...'"
    ),
    r"\bstd\.\w|=\s*(constant|addf|mulf|addi|muli)\s": (
        "the ops of the 'std' dialect are now in 'arith', 'func', 'cf' and 'memref'"
    ),
    r"\btm_tensor\.": (
        "lower tm_tensor ops first, with "
        "'torch-mlir-opt --tm-tensor-bufferize --tm-tensor-to-loops'"
    ),
    r"(?<![\w@%.])torch(_c)?\.\w": (
        "lower torch ops first: export with output_type='linalg-on-tensors', or run "
        "'torch-mlir-opt --torch-backend-to-linalg-on-tensors-backend-pipeline'"
    ),
    r"\b(stablehlo|mhlo|chlo)\.": (
        "lower StableHLO first, with 'stablehlo-opt --stablehlo-legalize-to-linalg'"
    ),
}


def hint_for(*texts: str) -> str | None:
    """Advice for a parse error, from its message and the lines around it, nearest first."""
    for text in texts:
        for pattern, hint in _HINTS.items():
            if re.search(pattern, text):
                return hint
    if any(re.search("unregistered|Dialect `.*not found", text) for text in texts):
        return "to keep ops of your own dialect as they are, pass --allow-unregistered-dialect"
    return None
