"""Compiled and JIT code gives the bits of plain loops, where a faster way would not."""

import numpy as np
import pytest

import pydps
from benchmarks.c_function import CFunction

from .programs import constant
from .reference import assert_same_results, difference, inputs_for, outcome


def elementwise(steps, element="f32", result=None, size=4096):
    result = result or element
    return f"""
!in = tensor<{size}x{element}>
!out = tensor<{size}x{result}>
func.func @main(%a: !in, %b: !in) -> !out {{
  %empty = tensor.empty() : !out
  %mapped = linalg.map ins(%a, %b : !in, !in) outs(%empty : !out)
      (%x: {element}, %y: {element}, %old: {result}) {{
    {steps}
    linalg.yield %z : {result}
  }}
  return %mapped : !out
}}
"""


def in_place(op, *types, prelude=""):
    """`op` on the arguments %a0, %a1 and so on. The last is its output."""
    arguments = ", ".join(f"%a{n}: memref<{type_}>" for n, type_ in enumerate(types))
    return f"func.func @main({arguments}) {{\n{prelude}\n{op}\nreturn\n}}"


def structured(name, *types, attributes=""):
    *inputs, output = (f"memref<{each}>" for each in types)
    names = ", ".join(f"%a{n}" for n in range(len(inputs)))
    operands = f"ins({names} : {', '.join(inputs)}) outs(%a{len(inputs)} : {output})"
    return in_place(f"linalg.{name} {attributes} {operands}", *types)


def shifted(first, second):
    """A sum over two windows of one buffer, which start where only the run knows."""
    window = "memref<24x24xf32, strided<[24, 1], offset: ?>>"
    return f"""
func.func @main(%all: memref<60x24xf32>, %w: memref<24x24xf32>, %n: index) {{
  %c{first}a = arith.constant {first} : index
  %c{second}b = arith.constant {second} : index
  %from = arith.muli %n, %c{first}a : index
  %to = arith.muli %n, %c{second}b : index
  %in = memref.subview %all[%from, 0] [24, 24] [1, 1] : memref<60x24xf32> to {window}
  %out = memref.subview %all[%to, 0] [24, 24] [1, 1] : memref<60x24xf32> to {window}
  linalg.matmul ins(%w, %in : memref<24x24xf32>, {window}) outs(%out : {window})
  return
}}
"""


TRANSPOSED = """indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>,
                 affine_map<(m, n, k) -> (m, n)>]"""
WINDOWS = "{strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}"
WEIGHTS = constant((19, 33)).rpartition(" :")[0]
TURNED = "memref<5x3xindex, strided<[1, 5]>>"
ON_BUFFERS = {
    "prime sizes": structured("matmul", "13x29xf32", "29x43xf32", "13x43xf32"),
    "dynamic sizes": structured("matmul", "?x?xf64", "?x?xf64", "?x?xf64"),
    "a panel": structured("matmul", "23x40xf32", "35x40xf32", "23x35xf32", attributes=TRANSPOSED),
    "integers": structured("matmul", "5x70xi8", "19x70xi8", "5x19xi32", attributes=TRANSPOSED),
    "a convolution": structured(
        "conv_2d_nchw_fchw", "?x3x11x9xf32", "19x3x3x3xf32", "?x19x5x5xf32", attributes=WINDOWS
    ),
    "a pool": structured(
        "pooling_nhwc_max", "1x11x9x11xf32", "3x3xf32", "1x5x5x11xf32", attributes=WINDOWS
    ),
    "a dot product": structured("dot", "999xf32", "999xf32", "f32"),
    "packed weights": f"memref.global constant @w : memref<19x33xf32> = {WEIGHTS}\n"
    + in_place(
        f"linalg.matmul {TRANSPOSED} ins(%a0, %w : memref<7x33xf32>, memref<19x33xf32>) "
        "outs(%a1 : memref<7x19xf32>)",
        "7x33xf32",
        "7x19xf32",
        prelude="%w = memref.get_global @w : memref<19x33xf32>",
    ),
    "an output that is also an input": in_place(
        "linalg.matmul ins(%a0, %a1 : memref<16x16xf32>, memref<16x16xf32>) "
        "outs(%a1 : memref<16x16xf32>)",
        *["16x16xf32"] * 2,
    ),
    "half floats": structured("matmul", "9x20xf16", "20x19xf16", "9x19xf32"),
    "a call of libm in a sum": in_place(
        f"""linalg.generic {{{TRANSPOSED}, iterator_types = ["parallel", "parallel", "reduction"]}}
            ins(%a0, %a1 : memref<9x20xf32>, memref<19x20xf32>) outs(%a2 : memref<9x19xf32>) {{
        ^bb0(%x: f32, %y: f32, %sum: f32):
          %left = math.tanh %x : f32
          %term = math.powf %sum, %y : f32
          %new = arith.subf %left, %term : f32
          %size = math.absf %new : f32
          linalg.yield %size : f32
        }}""",
        "9x20xf32",
        "19x20xf32",
        "9x19xf32",
    ),
    # 2^60 + 2^36 + 1 rounds down in two steps, and up in one.
    "a sum of integers that are rounded twice": in_place(
        """linalg.reduce ins(%a0 : memref<8x32xi8>) outs(%a1 : memref<32xf32>) dimensions = [0]
        (%x: i8, %sum: f32) {
          %base = arith.constant 1152921573326323713 : i64
          %low = arith.extui %x : i8 to i64
          %long = arith.ori %base, %low : i64
          %double = arith.sitofp %long : i64 to f64
          %single = arith.truncf %double : f64 to f32
          %new = arith.addf %sum, %single : f32
          linalg.yield %new : f32
        }""",
        "8x32xi8",
        "32xf32",
    ),
    "windows that overlap": shifted(1, 4),
    "windows that do not": shifted(1, 15),
    "a narrow index": "module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32>} {"
    + structured("add", *["9xi32"] * 3)
    + "}",
    "a copy of indices": in_place(
        f"%v = memref.transpose %a0 (i, j) -> (j, i) : memref<3x5xindex> to {TURNED}\n"
        f"memref.copy %v, %a1 : {TURNED} to memref<5x3xindex>",
        "3x5xindex",
        "5x3xindex",
    ),
}
ON_TENSORS = {
    "powers that LLVM knows": elementwise(
        "%c = arith.constant -1.0 : f32\n%z = math.powf %x, %c : f32", size=65536
    ),
    "bf16": elementwise(
        "%q = arith.divf %x, %y : bf16\n%e = math.exp %q : bf16\n%z = arith.addf %e, %x : bf16",
        "bf16",
    ),
    "bits": elementwise("%z = arith.cmpf olt, %x, %y : f32", result="i1"),
}


@pytest.mark.parametrize("name", ON_BUFFERS)
def test_buffers_end_as_plain_loops_leave_them(name, compiled):
    program = ON_BUFFERS[name]
    inputs = inputs_for(program, dim=37, wide=True)
    _, expected = outcome(pydps.jit(program, opt_level=0), inputs)
    assert difference(inputs, expected, "argument")
    for function in (CFunction(compiled(program)), pydps.jit(program)):
        assert difference(expected, outcome(function, inputs)[1], "argument") is None


@pytest.mark.parametrize("name", ON_TENSORS)
def test_results_are_those_of_the_reference(name, compiled):
    program = ON_TENSORS[name]
    for function in (CFunction(compiled(program)), pydps.jit(pydps.optimize(program))):
        assert_same_results(program, function, inputs_for(program))


def test_arguments_that_may_alias_are_checked_at_run_time():
    program = ON_BUFFERS["dynamic sizes"]
    outcomes = []
    for level in (0, 2):
        a, b = np.random.default_rng(0).normal(size=(2, 20, 20)) / 8
        pydps.jit(program, opt_level=level, args_may_alias=True)(a, b, b)
        outcomes.append([b])
    assert difference(*outcomes) is None


def test_a_licence_to_contract_is_not_used(compiled):
    program = elementwise(
        "%p = arith.mulf %x, %y fastmath<fast> : f32\n%z = arith.addf %p, %x fastmath<fast> : f32"
    )
    x, y = inputs_for(program)
    for function in (CFunction(compiled(program)), pydps.jit(pydps.optimize(program))):
        assert difference([x * y + x], outcome(function, [x, y])[0]) is None


def product_with(weights, rows):
    return f"""
func.func @main(%x: tensor<1x64xf32>) -> tensor<1x{rows}xf32> {{
  %w = arith.constant {weights}
  %zero = arith.constant dense<0.0> : tensor<1x{rows}xf32>
  %y = linalg.matmul {TRANSPOSED} ins(%x, %w : tensor<1x64xf32>, tensor<{rows}x64xf32>)
      outs(%zero : tensor<1x{rows}xf32>) -> tensor<1x{rows}xf32>
  return %y : tensor<1x{rows}xf32>
}}"""


@pytest.mark.parametrize("kind", ["listed", "resource", "splat"])
def test_weights_are_stored_once(kind, compiled):
    data = np.random.default_rng(0).normal(size=129 * 64).astype(np.float32).tobytes()
    program = {
        "listed": product_with(constant((129, 64)), 129),
        "resource": product_with("dense_resource<w> : tensor<129x64xf32>", 129)
        + f'{{-# dialect_resources: {{ builtin: {{ w: "0x04000000{data.hex()}" }} }} #-}}',
        "splat": product_with("dense<0.3> : tensor<129x64xf32>", 129),
    }[kind]
    result = compiled(program)
    assert result.weight_bytes < (0 if kind == "splat" else len(data)) + 256
    assert_same_results(program, CFunction(result), inputs_for(program))


def test_fusion_repeats_no_activation_inside_a_product(compiled):
    program = """
func.func @main(%x: tensor<8x8xf32>, %w: tensor<8x8xf32>, %y: tensor<8xf32>) -> tensor<8xf32> {
  %active = math.erf %x : tensor<8x8xf32>
  %sums = linalg.generic {iterator_types = ["parallel", "reduction", "reduction"],
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>,
                       affine_map<(m, n, k) -> (m)>]}
      ins(%active, %w : tensor<8x8xf32>, tensor<8x8xf32>) outs(%y : tensor<8xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %term = arith.mulf %a, %b : f32
    %new = arith.addf %sum, %term : f32
    linalg.yield %new : f32
  } -> tensor<8xf32>
  return %sums : tensor<8xf32>
}"""
    assert (
        pydps.optimize(program, fuse_elementwise=True, workspace=True).report.after.workspace_bytes
        == 0
    )
    assert compiled(program).report.after.workspace_bytes == 8 * 8 * 4


def test_a_softmax_is_spelled_out(compiled):
    function = CFunction(
        compiled("""
func.func @main(%x: tensor<4x9xf32>) -> tensor<4x9xf32> {
  %empty = tensor.empty() : tensor<4x9xf32>
  %y = linalg.softmax dimension(1) ins(%x : tensor<4x9xf32>) outs(%empty : tensor<4x9xf32>)
      -> tensor<4x9xf32>
  return %y : tensor<4x9xf32>
}""")
    )
    x = np.random.default_rng(0).normal(size=(4, 9)).astype(np.float32)
    assert np.allclose(function(x)[0], np.exp(x) / np.exp(x).sum(1, keepdims=True), rtol=1e-5)
