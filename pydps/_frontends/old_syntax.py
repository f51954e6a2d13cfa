"""Today's spelling of what older versions of MLIR wrote. TOSA has a file of its own."""

from pydps._frontends.rules import Rule, unknown_op

_STD = "the ops of the 'std' dialect are now in 'arith', 'func', 'cf' and 'memref'"
_I64_LAYOUT = (
    "today a data layout has i64 elements: throughout 'dlti.dl_spec', write vector<2xi64> for "
    "vector<2xi32>, vector<4xi64> for a pointer's vector<4xi32>, and so on"
)

OLD_SYNTAX = (
    Rule(unknown_op(r"(builtin\.)?func"), "today this is spelled 'func.func @'"),
    Rule(
        unknown_op(r"bufferization\.to_memref|memref\.buffer_cast"),
        "today this is spelled 'bufferization.to_buffer %t : tensor<...> to memref<...>'",
    ),
    Rule(
        r"'bufferization\.to_tensor' expected 'to'|" + unknown_op(r"memref\.tensor_load"),
        "today the result type is written out: "
        "'bufferization.to_tensor %m : memref<...> to tensor<...>'",
    ),
    Rule(
        unknown_op(r"linalg\.init_tensor"),
        "today this is spelled 'tensor.empty(%sizes) : tensor<...>'",
    ),
    Rule(unknown_op(r"tensor\.pack"), "today this is spelled 'linalg.pack'"),
    Rule(unknown_op(r"tensor\.unpack"), "today this is spelled 'linalg.unpack'"),
    Rule(
        unknown_op(r"linalg\.(batch_)?matmul_transpose_[ab]"),
        "today this is spelled 'linalg.matmul indexing_maps = [...]' (or linalg.batch_matmul), "
        "with the transposed operand's map swapped: (m, n, k) -> (n, k) for B",
    ),
    Rule(
        r"expand_shape' (expected '|op requires attribute 'static_)output_shape'|"
        + unknown_op(r"linalg\.(tensor_)?expand_shape"),
        "today expand_shape names its sizes: "
        "'tensor.expand_shape %x [[0, 1]] output_shape [2, 3] : ...', and likewise in 'memref'",
    ),
    Rule(unknown_op("addf|mulf|addi|muli") + r"|Dialect `std' not found", _STD),
    Rule("operation being parsed with an unregistered dialect", _STD, r'"std\.\w+"\s*\('),
    # Inside a function, a bare `constant` is now read as func.constant, which takes a symbol.
    Rule(
        r"not valid for specified type|elements literal must be|custom op 'func\.constant'",
        _STD,
        r"%\w+\s*=\s*constant\s+[^@\s]",
    ),
    Rule(r"i64 elements attribute in the data layout entry .*xi32>>", _I64_LAYOUT),
    Rule(r"expected i64 (parameters|entries) for '!llvm\.", _I64_LAYOUT, r"vector<\dxi32>"),
    Rule(
        "failed to parse LLVMPointerType",
        "today a pointer has no element type: write '!llvm.ptr', or '!llvm.ptr<1>' with an address "
        "space. A data layout has one entry for each address space, such as "
        "'#dlti.dl_entry<!llvm.ptr, dense<64> : vector<4xi64>>'",
        r"\bptr<\s*[a-z!]",
    ),
    Rule(
        "expected '='",
        "today a device follows its name after '=': "
        "'#dlti.target_system_spec<\"CPU\" = #dlti.target_device_spec<...>>'",
        r'"\s*:\s*#dlti\.target_device_spec',
    ),
)
